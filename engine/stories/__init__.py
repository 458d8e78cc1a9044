"""From posts to ranked stories, by the paper's method (`twibing`) or the default (`tracker`)."""
