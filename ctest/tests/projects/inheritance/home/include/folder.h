enum { kFolder = 1 };
