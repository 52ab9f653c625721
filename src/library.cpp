// The linker takes from a static library only what is used, and these are what libpentathlon
// offers.

#include <pentathlon/pentathlon.h>

extern const auto offered_calls = &pentathlon_run;
extern const auto offered_race = &pentathlon_race;
extern const auto offered_bench = &pentathlon_bench;
