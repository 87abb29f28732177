"""The server, the login and the frame around every page."""
