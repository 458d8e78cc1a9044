"""Chats and channels: their schedule, the words of their notices, and the record of what they were sent."""
