int count_vowels(const char *word);
