"""Slack, Teams, Discord, Matrix, e-mail and webhooks: how text is written for each, and handed to Apprise."""
