"""Who is told what, and when. Nothing here knows how a message looks or how it is sent."""
