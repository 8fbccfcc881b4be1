// Excuses for a race that rest on real addresses, or that only the opposite order can refute.
#include "scenario.h"

// The last thread by index comes last in the usual order, but need not.
__global__ void untested_ticket(int *count, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, last = gridDim.x * blockDim.x - 1;
    int before = atomicAdd(count, 1); // untested_ticket: race
    if ((FIXED ? before : i) == last)
        *out = *count; // untested_ticket: race
}
SCENARIO(untested_ticket)
{
    untested_ticket<<<4, 64>>>(zeros(1), zeros(1));
}

__global__ void tested_ticket(int *count, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, last = gridDim.x * blockDim.x - 1, before;
    if ((before = atomicAdd(count, 1)) < 0) // tested_ticket: race
        return;
    if ((FIXED ? before : i) == last)
        *out = *count; // tested_ticket: race
}
SCENARIO(tested_ticket)
{
    int *out = zeros(1);
    tested_ticket<<<4, 64>>>(zeros(1), out);
    if (fetch(out) != 256) // the program keeps what the first run gave
        exit(3);
}

__global__ void ticket_in_one_warp(int *count, int *out)
{
    int before = atomicAdd(count, 1); // ticket_in_one_warp: race
    if (before >= 0 && (FIXED ? before : threadIdx.x) == 31)
        *out = *count; // ticket_in_one_warp: race
}
SCENARIO(ticket_in_one_warp)
{
    ticket_in_one_warp<<<1, 32>>>(zeros(1), zeros(1));
}

__global__ void tested_mark(unsigned *seen, int *count)
{
    unsigned bit = 1u << threadIdx.x % 8;
#if FIXED
    if (!(*seen & bit) && !(atomicOr(seen, bit) & bit))
        atomicAdd(count, 1);
#else
    if (!(*seen & bit)) // tested_mark: race
        atomicAdd(count, 1);
    if ((int)atomicOr(seen, bit) < 0) // tested_mark: race
        return;
    count[1 + threadIdx.x + 64 * blockIdx.x] = 1;
#endif
}
SCENARIO(tested_mark)
{
    tested_mark<<<2, 64>>>(zeros<unsigned>(1), zeros(129));
}

// One kernel, and only its arguments say whether the test guards the atomic.
__global__ void raise_two(const int *seen, int *best, int *other)
{
    int mine = blockIdx.x * blockDim.x + threadIdx.x;
    if (mine > *seen) // two_parameters: race
        atomicMax(best, mine);
    __syncthreads();
    atomicMax(other, mine); // two_parameters: race
}
SCENARIO(two_parameters)
{
    int *best = zeros(1), *other = zeros(1);
    raise_two<<<4, 64>>>(FIXED ? best : other, best, other);
    EXPECT(fetch(best) == 255);
}

__global__ void retry_through_two_parameters(const int *seen, int *total)
{
    int old = *seen, expected;
    do {
        expected = old;
        old = atomicCAS(total, expected, expected + 2);
    } while (old != expected);
}
SCENARIO(retry_through_two_parameters)
{
    int *total = zeros(1);
    retry_through_two_parameters<<<4, 64>>>(total, total);
    EXPECT(fetch(total) == 512);
}

// No thread passes the second test, in either order, so its atomic is never seen.
__global__ void guard_that_never_passes(int *best)
{
    int mine = threadIdx.x + 1;
    if (mine > *best)
        atomicMax(best, mine);
    if (-mine > *best)
        atomicMax(best, -mine);
}
SCENARIO(guard_that_never_passes)
{
    guard_that_never_passes<<<2, 64>>>(zeros(1));
}

// The lock orders the two stores only when block 0 takes it first.
__global__ void store_outside_the_lock(int *state, int *data)
{
    if (!FIXED && blockIdx.x == 0)
        *data = 1; // store_outside_the_lock: race
    while (atomicCAS(state, 0, 1)) {
    }
    __threadfence();
    if (FIXED || blockIdx.x == 1)
        *data = blockIdx.x + 2; // store_outside_the_lock: race
    __threadfence();
    atomicExch(state, 0);
}
SCENARIO(store_outside_the_lock)
{
    store_outside_the_lock<<<2, 1>>>(zeros(1), zeros(1));
}

// The signal was the unlock, so the volatile data is no flag that is passed on.
__global__ void volatile_data_without_fence(int *state, volatile int *data)
{
    while (atomicCAS(state, 0, 1)) {
    }
    __threadfence();
    *data = blockIdx.x + 1; // volatile_data_without_fence: race
    if (FIXED)
        __threadfence();
    atomicExch(state, 0);
}
SCENARIO(volatile_data_without_fence)
{
    volatile_data_without_fence<<<2, 1>>>(zeros(1), zeros(1));
}

// In the opposite order more blocks wait than the card can hold, which is not the program's fault.
__global__ void each_waits_for_the_one_before(volatile int *turn, int *sum)
{
    while (threadIdx.x == 0 && *turn != blockIdx.x) {
    }
    if (threadIdx.x == 0) {
        __threadfence();
        *sum += 1;
        __threadfence();
        *turn = blockIdx.x + 1;
    }
}
SCENARIO(each_waits_for_the_one_before)
{
    int *sum = zeros(1);
    each_waits_for_the_one_before<<<400, 1024>>>(zeros(1), sum);
    EXPECT(fetch(sum) == 400);
}

__global__ void swap_once(int *best)
{
    int mine = blockIdx.x + 1;
    do {
        int seen = *best; // swap_once: race
        if (mine > seen)
            atomicCAS(best, seen, mine); // swap_once: race
    } while (FIXED && *(volatile int *)best < mine);
}
SCENARIO(swap_once)
{
    int *best = zeros(1);
    swap_once<<<4, 1>>>(best);
    EXPECT(fetch(best) == 4);
}

__global__ void first_swap_wins(int *owner)
{
    int seen = *owner;
    if (seen == 0)
        atomicCAS(owner, seen, threadIdx.x + 1);
}
SCENARIO(first_swap_wins)
{
    first_swap_wins<<<2, 64>>>(zeros(1));
}

// Vertex v of a tree has an edge to v / 2. The levels of the leaves are 1, and the others are 0.
static int *levels_of_tree()
{
    int levels[64];
    for (int v = 0; v < 64; v++)
        levels[v] = v >= 32;
    int *level = unwritten(64);
    cudaMemcpy(level, levels, sizeof levels, cudaMemcpyHostToDevice);
    return level;
}

__global__ void search_by_pushing(int *level, const int *before, int now, int *changed)
{
    int v = threadIdx.x;
    if ((FIXED ? before : level)[v] != now) // search_by_pushing: race warning
        return;
    bool any = false;
    for (int w = v / 2; w <= v / 2; w++) {
        if ((FIXED ? before : level)[w] == 0) { // search_by_pushing: race warning
            level[w] = level[v] + 1;            // search_by_pushing: race warning
            any = true;
        }
    }
    if (any)
        *changed = 1;
}
SCENARIO(search_by_pushing)
{
    search_by_pushing<<<1, 64>>>(levels_of_tree(), levels_of_tree(), 1, zeros(1));
}

__global__ void search_by_pulling(int *level, const int *before, int now)
{
    int v = threadIdx.x;
    if (v && level[v] == 0) {
        for (int w = 2 * v; w <= 2 * v + 1; w++) {
            if ((FIXED ? before : level)[w] == now) { // search_by_pulling: race warning
                level[v] = now + 1;                   // search_by_pulling: race warning
                break;
            }
        }
    }
}
SCENARIO(search_by_pulling)
{
    search_by_pulling<<<1, 64>>>(levels_of_tree(), levels_of_tree(), 1);
}

__global__ void search_with_swaps(int *level, const int *before, int now, int *count)
{
    int v = threadIdx.x;
    if ((FIXED ? before : level)[v] == now)            // search_with_swaps: race warning
        if (atomicCAS(&level[v / 2], 0, now + 1) == 0) // search_with_swaps: race warning
            atomicAdd(count, 1);
}
SCENARIO(search_with_swaps)
{
    search_with_swaps<<<1, 64>>>(levels_of_tree(), levels_of_tree(), 1, zeros(1));
}

// All store the same value here too, but each thread that passes the test believes it was first.
__global__ void claim_and_count(int *seen, int *count)
{
    int *mark = &seen[threadIdx.x / 2];
    if (FIXED ? !atomicExch(mark, 1) : !*mark) { // claim_and_count: race
        if (!FIXED)
            *mark = 1; // claim_and_count: race
        atomicAdd(count, 1);
    }
}
SCENARIO(claim_and_count)
{
    claim_and_count<<<1, 4>>>(zeros(2), zeros(1));
}

__global__ void claim_and_remember(int *seen, int *is_first)
{
    int *mark = &seen[threadIdx.x / 2], won = 0;
    if (FIXED ? !atomicExch(mark, 1) : !*mark) { // claim_and_remember: race
        if (!FIXED)
            *mark = 1; // claim_and_remember: race
        won = 1;
    }
    is_first[threadIdx.x] = won;
}
SCENARIO(claim_and_remember)
{
    claim_and_remember<<<1, 4>>>(zeros(2), zeros(4));
}

__global__ void swap_twice(int *total)
{
    int seen = *total, found = atomicCAS(total, seen, seen + 1);
    while (found != seen) {
        seen = found;
        int again = atomicCAS(total, seen, seen + 1); // swap_twice: race
        if (!FIXED)
            break;
        found = again;
    }
}
SCENARIO(swap_twice)
{
    int *total = zeros(1);
    swap_twice<<<1, 8>>>(total);
    EXPECT(fetch(total) == 8);
}

// Shortest paths: an old distance only gives a weaker bound.
__global__ void relax(const int *from, int *distance, int *changed)
{
    int u = threadIdx.x, v = (u + 1) % 64;
    if (from[u] + 1 < distance[v]) {          // relaxation: race warning
        atomicMin(&distance[v], from[u] + 1); // relaxation: race warning
        *changed = 1;
    }
}
SCENARIO(relaxation)
{
    int *distance = unwritten(64);
    cudaMemset(distance, 0x3f, 64 * sizeof(int));
    cudaMemset(distance + 31, 0, sizeof(int));
    relax<<<1, 64>>>(FIXED ? zeros(64) : distance, distance, zeros(1));
}

__global__ void count_up_to(int *count, int *taken)
{
#if FIXED
    if (atomicAdd(count, 1) < 10)
        atomicAdd(taken, 1);
#else
    if (*count < 10)         // test_then_count: race warning
        atomicAdd(count, 1); // test_then_count: race warning
#endif
}
SCENARIO(test_then_count)
{
    count_up_to<<<4, 64>>>(zeros(1), zeros(1));
}
