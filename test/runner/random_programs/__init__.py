"""Makes Zig programs from seeds. topics.py is the way in."""
