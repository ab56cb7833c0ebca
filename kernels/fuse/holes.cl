#define HOLES ${parameters} uint end_of_holes
#define PASS_HOLES ${arguments} end_of_holes
