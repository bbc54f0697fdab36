#include "scenarios/io/file.h"
