__managed__ int total = 100;
