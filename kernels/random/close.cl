#undef WORD
#undef WORDS
#undef AS
#undef DRAW
#undef SOURCE
#undef TURNS
