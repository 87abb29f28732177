"""X, Bluesky and Mastodon to posts. It knows nothing of the store; see docs/formats/live.md."""
