/* Keeps the list of observers, and gives each one room for its notes. */
#include "checker/machine/observer.h"

#include "checker/base/alloc.h"
#include "checker/machine/program.h"

#include <stdlib.h>
#include <string.h>

typedef void (*any_function)(void);

static any_function function_at(const struct events *events, size_t offset)
{
    any_function function;
    memcpy((void *)&function, (const char *)events + offset, sizeof function);
    return function;
}

void observers_add(struct observers *observers, unsigned slot, const struct observer *observer)
{
    observers->slots[slot] = observer;
    observers->on_access[slot] = observer->on.chosen_access;
    observers->on_access[32 + slot] = observer->on.access;
    observers->chosen_slots |= observer->on.chosen_access ? 1U << slot : 0;
    observers->access_slots |= observer->on.access ? 1U << slot : 0;
    for (size_t offset = 0; offset < sizeof observer->on; offset += sizeof(any_function)) {
        struct events *row = observers->listeners;
        while (function_at(row, offset))
            row++;
        memcpy((char *)row + offset, (const char *)&observer->on + offset, sizeof(any_function));
    }
}

void observers_choose(const struct observers *observers, struct program *program)
{
    for (unsigned slot = 0; slot < MAX_OBSERVERS; slot++) {
        const struct observer *observer = observers->slots[slot];
        for (size_t i = 0; observer && observer->chooses && i < program->op_count; i++)
            if (op_is_access(&program->ops[i]) && observer->chooses(program, &program->ops[i]))
                program->ops[i].choosers |= 1U << slot;
    }
}

static size_t size_of_notes(const struct observer *observer, enum note_scope scope)
{
    if (!observer)
        return 0;
    const size_t sizes[] = {[NOTES_OF_SIM] = observer->notes.sim,
                            [NOTES_OF_REGION] = observer->notes.region,
                            [NOTES_OF_LAUNCH] = observer->notes.launch,
                            [NOTES_OF_BLOCK] = observer->notes.block,
                            [NOTES_OF_WARP] = observer->notes.warp};
    return sizes[scope];
}

void observers_notes_init(const struct observers *observers, enum note_scope scope,
                          void *notes[MAX_OBSERVERS])
{
    for (unsigned slot = 0; slot < MAX_OBSERVERS; slot++) {
        size_t size = size_of_notes(observers->slots[slot], scope);
        notes[slot] = size ? xcalloc(1, size) : NULL;
    }
}

bool observers_accept_any(const struct launch_parts *parts)
{
    (void)parts;
    return true;
}

void observers_notes_done(void *notes[MAX_OBSERVERS])
{
    for (unsigned slot = 0; slot < MAX_OBSERVERS; slot++) {
        free(notes[slot]);
        notes[slot] = NULL;
    }
}
