"""The Textual app. Importing this package does not import Textual; its modules do."""
