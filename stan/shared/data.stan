int<lower=1> N;  // participants
int<lower=1> S;  // studies
array[N] int<lower=1, upper=S> study;
array[N, 6] int<lower=0> hits, old_items;
array[N, 2] int<lower=0> false_alarms, new_items;
matrix[6, N] old_category;  // -1/2 for animals, +1/2 for tools
matrix[2, N] new_category;
