/* What cutor and the launcher in a linked program agree on. */
#ifndef CUTOR_HARNESS_LAUNCHER_H
#define CUTOR_HARNESS_LAUNCHER_H

/* cutor sets this variable when it starts the program. */
#define LAUNCHER_SERVED "CUTOR_SERVES_THIS_PROGRAM"

#endif
