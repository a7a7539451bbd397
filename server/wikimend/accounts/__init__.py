"""People, their roles and sessions, and the credentials with which we edit in their name."""
