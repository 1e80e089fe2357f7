#include "faults.h"

int main(int argc, char **argv) {
    CHECK(argc == 2);
    if (strcmp(argv[1], "panic") == 0) {
        check_panic();
    } else {
        check_failing_generator();
    }
    return 0;
}
