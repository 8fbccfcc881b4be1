/* Remembers the latest copies to the host that filled only the start of their array, as one does
 * whose size counts elements and not bytes. It is a mistake only if the program then loads one of
 * the other bytes while it is still new; see heap.c. */
#include "checker/runtime/standin/standin.h"

enum { SLOTS = 4 };

static struct rest {
    _Atomic uintptr_t start; /* 0: the slot is free */
    struct wire_download download;
} rests[SLOTS];

bool standin_has_downloads;

void standin_note_download(const void *target, struct wire_download download)
{
    static size_t count;
    if (download.room <= download.size)
        return;
    struct rest *rest = &rests[count++ % SLOTS];
    standin_has_downloads = true;
    rest->download = download;
    rest->start = (uintptr_t)target + download.size;
}

void standin_forget_downloads(const void *address, size_t size)
{
    for (struct rest *rest = rests; rest < rests + SLOTS; rest++)
        if (rest->start - (uintptr_t)address < size)
            rest->start = 0;
}

void standin_use_new(const void *address)
{
    for (struct rest *rest = rests; rest < rests + SLOTS; rest++) {
        uintptr_t start = rest->start;
        if (!start || (uintptr_t)address - start >= rest->download.room - rest->download.size)
            continue;
        struct wire_request request = standin_request(WIRE_USE_UNCOPIED, "");
        request.uncopied = rest->download;
        standin_forget_downloads((void *)start, 1);
        standin_ask(&request, NULL);
        return;
    }
}
