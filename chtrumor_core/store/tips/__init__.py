"""One message or picture, looked at before it joins any stream."""
