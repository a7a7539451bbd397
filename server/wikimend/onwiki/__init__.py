"""Serves those who work on the wiki itself: the gadget and the Distributed Game."""
