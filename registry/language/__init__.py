"""Japanese and English text: its language, sentences and dates. Words are data, one file a language."""
