/* What the files of the simulator share. A launch goes from launch.c through run.c to schedule.c,
 * which picks a block, to warp.c, which interprets one warp and hands each kind of operation to its
 * own file. */
#ifndef CUTOR_SIM_EXECUTE_H
#define CUTOR_SIM_EXECUTE_H

#include "checker/machine/access.h"
#include "checker/sim/sim.h"

#define LAST_SAFE_TIME 0xF0000000U

/* The clock counts the events that can order accesses. Only the simulator advances it. */
static inline void run_tick(struct run *run)
{
    run->sim->timeline.now++;
    run_hear_repeats(run);
}

/* fault.c. Each tells the observers, and stops the launch unless the fault lets it go on. */
void fault_raise(const struct fault *fault);
void fault_in_lane(enum fault_kind kind, struct warp *warp, const struct op *op, uint32_t lane);
void fault_in_launch(enum fault_kind kind, struct run *run);

/* allocation.c. `wanted` gives all but the address and the bytes. NULL when memory is used up. */
struct region *allocation_new(struct sim *sim, struct region wanted, const char *name);
bool allocation_has_address(const struct memory *memory, uint64_t size);
/* The region stays, marked as freed, until all are done with. */
void allocation_release(struct sim *sim, struct region *region, unsigned line);
void allocation_done_with_all(struct sim *sim);
/* Tell the observers of any region, a shared array too. */
void allocation_announce(const struct sim *sim, struct region *region);
void allocation_withdraw(const struct sim *sim, struct region *region);

/* streams.c. Begins work in the call's stream. The pointer lasts until more is submitted. */
struct work *streams_submit(struct timeline *timeline, struct sim_call call);
void streams_done(struct timeline *timeline);

/* module.c */
void module_free(struct sim_module *module);

/* kernel.c. False, with a finding, when the kernel is past a limit of the card. */
bool kernel_init(struct sim_kernel *kernel, struct sim_module *module,
                 const struct ptx_function *function);
/* Decodes it, once. False when memory is used up. */
bool kernel_prepare(struct sim_kernel *kernel);
void kernel_done(struct sim_kernel *kernel);

/* run.c. Executes the latest work. `run` comes with its card, launch, order and last instruction.
 */
void run_execute(struct run *run);
/* The same in three steps. */
void run_begin(struct run *run);
void run_blocks(struct run *run);
void run_end(struct run *run);

/* pause.c. A launch lives in this, so that it can outlast the call that started it. */
struct paused_launch {
    struct run run;
    struct sim_launch launch;
    size_t work;           /* its latest entry on the timeline */
    uint64_t instructions; /* the card's count when it paused */
};

/* Takes over a launch whose `run.paused` is set. */
void pause_launch(struct paused_launch *paused);

/* parallel.c. In place of run_blocks. False when that is still needed. */
bool parallel_try(struct run *run);

/* checkpoint.c. The launch is the latest work, and has not started. */
void checkpoint_take(struct sim *sim, const struct sim_launch *launch);
void checkpoint_before_write(struct sim *sim, const struct warp_access *access);
void checkpoint_before_free(struct sim *sim, struct region *region);
/* Undoes what the launch has written to the region so far. */
void checkpoint_roll_back(const struct checkpoint *checkpoint, struct region *region);
void checkpoint_drop(struct sim *sim);
/* Frees what has been saved of a region that no checkpoint needs any more. */
void checkpoint_forget_region(struct region *region);
/* Gives the region as it was at the checkpoint, without its name or notes. False when it was freed
 * by then. */
bool checkpoint_restore_region(const struct checkpoint *checkpoint, const struct region *region,
                               struct region *copy);

/* replay.c. Runs `first` again for the observers that asked, and adds their findings. */
void replay_in_opposite_order(struct run *first);

/* schedule.c */
void schedule_blocks(struct run *run);

/* stuck.c. Called after each turn. True once the block has come back to a state that it was in
 * before, and for as long as global memory stays as it is. */
bool stuck_check(struct block *block);

/* endless.c. Raises a fault if a thread of the block can be proved never to leave its loop. */
void endless_check(struct block *block);

/* block.c. A block is made once and started many times. */
uint64_t block_bytes(const struct run *run); /* that each takes, before any call */
struct block *block_new(struct run *run);
void block_start(struct block *block, uint64_t rank, uint64_t number);
/* Removes what earlier blocks have left in its shared and local memory. */
void block_poison(struct block *block);
void block_free(struct block *block);

/* special.c */
uint64_t special_value(const struct warp *warp, enum special special, uint32_t lane);

/* warp.c */
enum warp_pause { WARP_RESTS, WARP_CROWDS_GLOBAL_MEMORY };
/* Runs until every lane waits or has ended, or it is another warp's turn. */
enum warp_pause warp_run(struct warp *warp);
/* Executes an OP_COMPUTE for the running lanes, unseen by the observers. */
void warp_compute(struct warp *warp, const struct op *op);

/* split.c */
void split_add(struct warp *warp, uint32_t position, uint32_t lanes, enum split_state state);
/* Sends on those of `lanes` that wait in `state`, to the operation after theirs. */
void split_release(struct warp *warp, uint32_t lanes, enum split_state state);
void split_wake_parked(struct warp *warp);
/* The ready split at the lowest position, or NULL. */
struct split *split_lowest_ready(struct warp *warp);

/* access.c. Returns the region that the lanes touched, if there was exactly one. */
struct region *access_execute(struct warp *warp, const struct op *op, uint32_t lanes);
/* The same for a repeat, which repeat.h has located. */
void access_perform(struct habit *habit);
/* Reads a byte for one lane, unseen by the observers. False where there is no memory. */
bool access_peek(struct warp *warp, uint32_t lane, uint64_t address, unsigned char *byte);

/* locate.c */
/* The first lane is aligned and in the region. Gives the access of all lanes that are, which
 * lasts until the instruction runs again. */
const struct warp_access *locate_lanes(struct warp *warp, const struct op *op,
                                       struct region *region, uint32_t lanes);

/* local.c */
/* The bytes of our memory that reserving so many for each lane would add. */
uint64_t local_growth(const struct local_memory *local, uint32_t bytes);
void local_reserve(struct local_memory *local, uint32_t bytes);
void local_done(struct local_memory *local);
void local_execute(struct warp *warp, const struct op *op, uint32_t lanes, uint64_t address);

/* collective.c */
/* False, with nothing done, unless this is a shuffle that all 32 lanes have come to together. */
bool collective_shuffle_whole_warp(struct warp *warp, const struct op *op);
void collective_resolve(struct warp *warp);
/* Completes what waits although lanes are missing. False when nothing waits. */
bool collective_force(struct warp *warp);
/* For a warp that has come to the operation in one piece. */
void collective_sync_whole_warp(struct warp *warp, const struct op *op);

/* matrix.c */
void matrix_execute(struct warp *warp, const struct op *op);

/* texture.c */
void texture_execute(struct warp *warp, const struct op *op, uint32_t lanes);

/* barrier.c */
void barrier_arrive(struct warp *warp, const struct op *op, uint32_t lanes);
/* Called when no thread of the block can run. */
void barrier_resolve(struct block *block);

/* call.c. Both set the lanes aside where they go on. */
void call_enter(struct warp *warp, const struct op *op, uint32_t lanes);
void call_return(struct warp *warp, const struct op *op, uint32_t lanes);

/* service.c */
void service_execute(struct warp *warp, const struct op *op, uint32_t lanes);
/* printf.c. The string at a device address, which the caller frees; NULL when there is none. */
char *printf_read_string(struct warp *warp, uint32_t lane, uint64_t address);
int printf_execute(struct warp *warp, const struct op *op, uint32_t lane);

/* mapped.c */

/* By a copy. The region may be of any kind, or NULL. */
void mapped_note_use(struct sim *sim, struct region *region);
void mapped_begin_run(struct run *run);
void mapped_add_to_run(struct run *run, struct region *region);
void mapped_resume_run(struct run *run);
void mapped_end_run(struct run *run);

#endif
