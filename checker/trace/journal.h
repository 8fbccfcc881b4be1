/* A journal is everything that the host did to the card, in order: the code that it loaded, the
 * memory that it made and filled, and its launches. The simulator is deterministic, so playing the
 * journal repeats every kernel exactly. The host program is not needed for that, which matters
 * because it may read a file, the keyboard or the clock. */
#ifndef CUTOR_TRACE_JOURNAL_H
#define CUTOR_TRACE_JOURNAL_H

#include "checker/base/packet.h"
#include "checker/machine/card.h"
#include "checker/machine/observer.h"

enum { JOURNAL_MOST_BYTES = 256 << 20 };

/* Each names the members of the entry that it uses. */
enum entry_kind {
    ENTRY_MODULE,   /* bytes, which are the PTX; name, which is the file under test; toolkit */
    ENTRY_SYMBOLS,  /* module; bytes, which are the addresses of its variables */
    ENTRY_ALLOCATE, /* address, size, name, memory */
    ENTRY_RELEASE,  /* address */
    ENTRY_WRITE,    /* address, size, bytes */
    ENTRY_FILL,     /* address, size, and the one byte in `from` */
    ENTRY_COPY,     /* address, size, from */
    ENTRY_READ,     /* address, which is the host's; size, from */
    ENTRY_LAUNCH,   /* module, name, shape; bytes, which are the parameters */
    ENTRY_RESUME,   /* the number of a paused launch in `from`; shape, for its settings */
    ENTRY_KIND_COUNT,
};

struct launch_shape {
    uint32_t grid[3], block[3], shared_bytes, cooperative;
    struct sim_settings settings;
};

struct journal_entry {
    enum entry_kind kind;
    uint64_t address, from, size;
    void *bytes; /* NULL, or `size` of them */
    char *name, *toolkit;
    enum sim_memory memory;
    uint32_t module;
    struct launch_shape shape;
};

/* Owns everything. A zeroed struct is empty. */
struct journal {
    struct journal_entry *entries;
    size_t count, launch_count;
    uint64_t instruction_limit, memory_limit; /* as in struct sim_options */
    bool is_budget;
    bool is_cut_short; /* it reached JOURNAL_MOST_BYTES and ends there */
};

/* Makes a simulator with these options write into `journal`, which must outlive it. */
void journal_attach(struct journal *journal, struct sim_options *options);
void journal_pack(struct packet *packet, struct journal *journal);
void journal_done(struct journal *journal);

/* NULL when there are not so many. Launches count from 0. */
const struct journal_entry *journal_launch(const struct journal *journal, size_t number);

#endif
