"""Text in any language: tokens, stems, rarity, sentences and parts of speech."""
