"""The database as one person reads it: pages of stories, a story's posts, and what is read, starred or muted."""
