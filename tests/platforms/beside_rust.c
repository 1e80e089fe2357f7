/* Our archive and another Rust archive in one program. Each catches its own panics. */

#include "faults.h"

bool neighbour_catches_its_panic(void);

int main(void) {
    CHECK(neighbour_catches_its_panic());
    check_panic();
    CHECK(neighbour_catches_its_panic());
    return 0;
}
