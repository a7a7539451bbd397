"""The practice wiki: invented entities and edit history, and the demo that runs on them."""
