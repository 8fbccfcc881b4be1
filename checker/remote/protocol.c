/* The simulator reads a stranger's PTX, so a bug in it could let that stranger write its replies.
 * A reply is therefore checked as it is read, before any other code sees it. */
#include "checker/remote/protocol.h"

#include "checker/base/message.h"
#include "checker/report/report_pack.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

static void pack_code(struct packet *packet, struct device_code *code)
{
    struct sim_source *modules =
        packet_array(packet, code->modules, &code->module_count, sizeof *modules);
    code->modules = modules;
    for (size_t i = 0; i < code->module_count; i++) {
        packet_string(packet, &modules[i].ptx);
        packet_string(packet, &modules[i].path);
        packet_string(packet, &modules[i].toolkit);
    }
    struct source_text *files = packet_array(packet, code->files, &code->file_count, sizeof *files);
    code->files = files;
    for (size_t i = 0; i < code->file_count; i++) {
        packet_string(packet, &files[i].compiled_path);
        packet_string(packet, &files[i].text);
    }
    packet_string(packet, &code->toolkit);
    PACKET_FIELD(packet, code->cuda_major);
}

void protocol_pack_request(struct packet *packet, struct remote_request *request)
{
    PACKET_FIELD(packet, request->operation);
    packet_string(packet, &request->name);
    PACKET_FIELD(packet, request->address);
    PACKET_FIELD(packet, request->size);
    PACKET_FIELD(packet, request->value);
    packet_block(packet, &request->bytes, request->size);
    pack_code(packet, &request->code);
    PACKET_FIELD(packet, request->limits);
    PACKET_FIELD(packet, request->shape);
    PACKET_FIELD(packet, request->serving);
    PACKET_FIELD(packet, request->question);
    PACKET_FIELD(packet, request->end);
    PACKET_FIELD(packet, request->end_code);
}

static void pack_kernel(struct packet *packet, struct sim_kernel_info *kernel)
{
    packet_string(packet, &kernel->symbol);
    packet_string(packet, &kernel->name);
    packet_string(packet, &kernel->signature);
    packet_require(packet, kernel->symbol && kernel->name);
    PACKET_FIELD(packet, kernel->line);
    struct sim_parameter *parameters =
        packet_array(packet, kernel->parameters, &kernel->parameter_count, sizeof *parameters);
    kernel->parameters = parameters;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        PACKET_FIELD(packet, parameters[i].offset);
        PACKET_FIELD(packet, parameters[i].size);
        packet_flag(packet, &parameters[i].is_float);
    }
    PACKET_FIELD(packet, kernel->parameter_bytes);
    PACKET_FIELD(packet, kernel->static_shared_bytes);
    PACKET_FIELD(packet, kernel->local_bytes);
    PACKET_FIELD(packet, kernel->max_threads);
    PACKET_FIELD(packet, kernel->registers);
}

static void pack_store(struct packet *packet, struct last_store *store)
{
    PACKET_FIELD(packet, store->origin);
    packet_require(packet, store->origin <= STORE_BY_KERNEL);
    PACKET_FIELD(packet, store->launch);
    PACKET_FIELD(packet, store->thread);
    PACKET_FIELD(packet, store->block);
    PACKET_FIELD(packet, store->address);
    packet_owned_string(packet, &store->file);
    PACKET_FIELD(packet, store->line);
    PACKET_FIELD(packet, store->bits);
}

/* Whether the output is right, and which case a finding belongs to, is for the judge to say. */
static bool may_come_from_simulator(const struct finding *finding)
{
    return finding->kind != FINDING_WRONG_OUTPUT && !finding->case_name && finding->facts &&
           message_exists(finding->code);
}

void protocol_pack_reply(struct packet *packet, struct remote_reply *reply)
{
    PACKET_FIELD(packet, reply->kind);
    PACKET_FIELD(packet, reply->status);
    packet_require(packet, reply->kind < REMOTE_REPLY_KIND_COUNT && reply->status <= SIM_CANCELLED);
    packet_string(packet, &reply->name);
    packet_require(packet, reply->name || reply->kind != REMOTE_PROGRESS);
    PACKET_FIELD(packet, reply->address);
    PACKET_FIELD(packet, reply->size);
    PACKET_FIELD(packet, reply->blocks_done);
    PACKET_FIELD(packet, reply->blocks);
    packet_block(packet, &reply->bytes, reply->size);
    packet_block(packet, &reply->written, reply->size);
    packet_require(packet, reply->bytes || reply->kind != REMOTE_BEFORE_LAUNCH);
    reply->kernels =
        packet_array(packet, reply->kernels, &reply->kernel_count, sizeof *reply->kernels);
    for (size_t i = 0; i < reply->kernel_count; i++)
        pack_kernel(packet, &reply->kernels[i]);
    packet_flag(packet, &reply->outcome.cancelled);
    packet_flag(packet, &reply->outcome.used_timing);
    packet_flag(packet, &reply->flooded);
    finding_list_pack(packet, &reply->findings);
    for (size_t i = 0; packet->reading && i < reply->findings.count; i++)
        packet_require(packet, may_come_from_simulator(&reply->findings.items[i]));
    launch_list_pack(packet, &reply->launches);
    journal_pack(packet, &reply->journal);
    pack_store(packet, &reply->store);
    reply->refusals =
        packet_array(packet, reply->refusals, &reply->refusal_count, sizeof *reply->refusals);
    for (size_t i = 0; i < reply->refusal_count; i++)
        PACKET_FIELD(packet, reply->refusals[i]);
}

void protocol_reply_done(struct remote_reply *reply)
{
    finding_list_done(&reply->findings);
    launch_list_done(&reply->launches);
    journal_done(&reply->journal);
    free(reply->store.file);
    *reply = (struct remote_reply){0};
}

/* Open files cross a local socket as a control message, which must come with a byte of data. */

enum { DESCRIPTOR_BYTES = REMOTE_DESCRIPTOR_COUNT * sizeof(int) };

struct envelope {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(DESCRIPTOR_BYTES)];
};

static struct msghdr message_in(struct envelope *envelope)
{
    *envelope = (struct envelope){.data = {&envelope->byte, 1}};
    return (struct msghdr){.msg_iov = &envelope->data,
                           .msg_iovlen = 1,
                           .msg_control = envelope->control,
                           .msg_controllen = sizeof envelope->control};
}

bool protocol_send_descriptors(int socket, const int descriptors[REMOTE_DESCRIPTOR_COUNT])
{
    struct envelope envelope;
    struct msghdr message = message_in(&envelope);
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_len = CMSG_LEN(DESCRIPTOR_BYTES);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), descriptors, DESCRIPTOR_BYTES);
    return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

bool protocol_receive_descriptors(int socket, int descriptors[REMOTE_DESCRIPTOR_COUNT])
{
    struct envelope envelope;
    struct msghdr message = message_in(&envelope);
    const struct cmsghdr *header =
        recvmsg(socket, &message, 0) == 1 ? CMSG_FIRSTHDR(&message) : NULL;
    if (!header || header->cmsg_len != CMSG_LEN(DESCRIPTOR_BYTES))
        return false;
    memcpy(descriptors, CMSG_DATA(header), DESCRIPTOR_BYTES);
    return true;
}
