void scale(int *values, int count);
