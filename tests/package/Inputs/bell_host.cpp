#include "bell_model.h"

int main() { bell_model::run(); }
