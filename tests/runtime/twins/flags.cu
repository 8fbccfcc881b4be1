// Kernels that wait for the host or for each other. The argument names a case, and a second one asks
// for its correct twin. The line marked `// CASE: KIND` is where the mistake shows.
#include <assert.h>
#include <string.h>
#include <thread>

__global__ void await(volatile int *flag, const int *in, int *out)
{
    while (!*flag) {} // set-too-late: hang, same-stream: hang, queued-behind: hang, set-by-a-copy: hang, never-set: hang, other-thread: hang
    __threadfence_system();
    *out = *in + 1;
}

__global__ void announce(volatile int *flag, int *out, int value)
{
    *out = value;
    __threadfence_system();
    *flag = 1;
}

__global__ void answer(volatile int *asked, volatile int *answered, int rounds)
{
    for (int round = 1; round <= rounds; round++) {
        while (*asked < round) {} // back-and-forth: hang
        *answered = round;
    }
}

__global__ void count_until(volatile int *stop, int *out)
{
    int rounds = 0;
    while (!*stop)
        rounds++;
    *out = rounds > 0;
}

__global__ void twice(int *value) { *value *= 2; }
__global__ void vote(int *tally) { atomicAdd(tally, 1); }
__global__ void vote_with_host(int *tally) { atomicAdd_system(tally, 1); }

int main(int argument_count, char **arguments)
{
    const bool wrong = argument_count < 3;
    auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    int *pinned, *reply, *device, result = 0;
    cudaStream_t one, two;
    cudaEvent_t event;
    cudaMallocHost(&pinned, 4 * sizeof(int));
    cudaMallocHost(&reply, sizeof(int));
    cudaMalloc(&device, 4 * sizeof(int));
    cudaMemset(device, 0, 4 * sizeof(int));
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaEventCreate(&event);
    memset(pinned, 0, 4 * sizeof(int));
    *reply = 0;
    volatile int *flag = pinned;

    if (is("set-too-late")) {
        await<<<1, 1>>>(flag, pinned + 1, device);
        if (wrong)
            cudaDeviceSynchronize();
        pinned[1] = 20;
        *flag = 1;
        cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);
        assert(result == 21);
    }
    if (is("other-thread")) {
        await<<<1, 1>>>(flag, device, device + 1);
        if (wrong)
            cudaDeviceSynchronize();
        std::thread releaser([=] { *flag = 1; });
        cudaMemcpy(&result, device + 1, sizeof result, cudaMemcpyDeviceToHost);
        releaser.join();
        assert(result == 1);
    }
    if (is("never-set")) {
        await<<<1, 1>>>(flag, device, device + 1);
        *flag = !wrong;
        return 0;
    }
    if (is("same-stream")) {
        await<<<1, 1, 0, one>>>(device, device + 1, device + 2);
        announce<<<1, 1, 0, wrong ? one : two>>>(device, device + 1, 20);
        cudaMemcpy(&result, device + 2, sizeof result, cudaMemcpyDeviceToHost);
        assert(result == 21);
    }
    if (is("set-by-a-copy")) {
        *reply = 1;
        await<<<1, 1, 0, one>>>(device, device + 1, device + 2);
        cudaMemcpyAsync(device, reply, sizeof(int), cudaMemcpyHostToDevice, wrong ? 0 : two);
    }
    if (is("queued-behind")) {
        await<<<1, 1, 0, one>>>(flag, device, device + 1);
        cudaEventRecord(event, one);
        cudaStreamWaitEvent(two, event);
        cudaEventDestroy(event);
        twice<<<1, 1, 0, two>>>(device + 1);
        cudaMemcpyAsync(reply, device + 1, sizeof(int), cudaMemcpyDeviceToHost, two);
        for (int i = 0; i < 3; i++)
            assert(cudaStreamQuery(two) == cudaErrorNotReady);
        *flag = !wrong;
        cudaStreamSynchronize(two);
        assert(*reply == 2);
    }
    if (is("back-and-forth")) {
        answer<<<1, 1>>>(flag, reply, wrong ? 4 : 3);
        for (int round = 1; round <= 3; round++) {
            *flag = round;
            while (*(volatile int *)reply < round) {}
        }
    }
    if (!strncmp(arguments[1], "behind-", strlen("behind-"))) {
        await<<<1, 1, 0, one>>>(flag, device, device + 1);
        if (!wrong)
            *flag = 1;
        if (is("behind-function"))
            cudaLaunchHostFunc(one, [](void *) {}, nullptr);
        if (is("behind-upload"))
            cudaMemcpyAsync(device, &result, sizeof result, cudaMemcpyHostToDevice, one);
        if (is("behind-register"))
            cudaHostRegister(new int[4](), 4 * sizeof(int), 0);
        if (wrong)
            *flag = 1;
    }
    if (is("counting")) {
        count_until<<<1, 1>>>(flag, reply);
        *flag = 1;
        if (!wrong)
            cudaDeviceSynchronize();
        else
            while (cudaStreamQuery(0) == cudaErrorNotReady && result++ < 0) {}
        result = *reply; // counting: race
        assert(result == 1);
    }
    if (is("host-polls")) {
        announce<<<1, 1>>>(flag, reply, 20);
        while (!wrong && !*flag) {}
        assert(*reply == 20); // host-polls: race
    }
    if (is("device-scope")) {
        (wrong ? vote : vote_with_host)<<<1, 32>>>(reply);
        __atomic_fetch_add(reply, 1, __ATOMIC_RELAXED); // device-scope: race
        cudaDeviceSynchronize();
        assert(*reply == 33);
    }
    cudaDeviceSynchronize();
    return 0;
}
