/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/hostile.h"

#include "faults/spec.h"
#include "lib/played.h"

/* They keep a run short, and a fault within its reach. */
enum {
    DELAY_BITS = 24,
    MOST_REPEATS = 300,
    FEW_JOBS = 8,
};

uint64_t hostile_take(struct hostile *hostile, size_t size)
{
    uint64_t value = 0;
    const size_t taken = MIN(size, hostile->size);
    memcpy(&value, hostile->data, taken);
    hostile->data += taken;
    hostile->size -= taken;
    return value;
}

static uint64_t take_object(struct hostile *hostile)
{
    return g_array_index(hostile->objects, uint64_t,
                         hostile_take(hostile, 1) % hostile->objects->len);
}

/* Straight to the page, whatever has become of its mapping. */
static void store(struct hostile *hostile, uint64_t value, size_t size)
{
    const uint64_t object = take_object(hostile);
    const uint64_t physical = machine_translate(hostile->machine, FIRMWARE_SPACE,
                                                object + hostile_take(hostile, 2) % 0x1000);
    if (physical - MACHINE_RAM < MACHINE_RAM_SIZE &&
        physical % FWSIM_PAGE_SIZE <= FWSIM_PAGE_SIZE - size) {
        memcpy(machine_physical(hostile->machine, physical), &value, size);
    }
}

static void overwrite(struct hostile *hostile)
{
    const size_t size = (size_t)1 << hostile_take(hostile, 1) % 4;
    store(hostile, hostile_take(hostile, size), size);
}

static void redirect(struct hostile *hostile)
{
    store(hostile, take_object(hostile), sizeof(uint64_t));
}

/* Withdraws a right or the whole mapping; the machine itself still finds the page. */
static void remap(struct hostile *hostile)
{
    static const uint8_t bits[] = {0, 1, 6, 7, 10, 53, 54, 55};
    uint8_t *leaf = machine_leaf(hostile->machine, FIRMWARE_SPACE, take_object(hostile));
    const uint8_t bit = bits[hostile_take(hostile, 1) % sizeof(bits)];
    leaf[bit / 8] ^= 1U << bit % 8;
}

void hostile_poke_register(struct hostile *hostile, const uint64_t *bases, size_t count)
{
    struct fwsim *sim = hostile->machine->sim;
    const uint64_t base = bases[hostile_take(hostile, 1) % count];
    const uint64_t address = base + hostile_take(hostile, 1);
    const unsigned size = 1U << hostile_take(hostile, 1) % 4;

    fwsim_read(sim, address, size);
    fwsim_write(sim, address, size, hostile_take(hostile, size));
}

void hostile_fill_control_record(struct hostile *hostile, uint8_t *record, size_t size)
{
    memset(record, 0, size);
    record[0] = (uint8_t)hostile_take(hostile, 1);
    const uint64_t pointer = take_object(hostile);
    memcpy(record + sizeof(uint32_t) + hostile_take(hostile, 1) % (size - 2 * sizeof(pointer)),
           &pointer, sizeof(pointer));
}

uint64_t hostile_take_message(struct hostile *hostile, uint8_t *endpoint)
{
    *endpoint = hostile_take(hostile, 1) & 0x21;
    const uint64_t type = hostile_take(hostile, 2);
    return type << 48 | hostile_take(hostile, 6);
}

static uint64_t take_delay(struct hostile *hostile)
{
    return UINT64_C(1) << hostile_take(hostile, 1) % DELAY_BITS;
}

static void pass_time(struct hostile *hostile)
{
    machine_advance(hostile->machine, take_delay(hostile));
}

static void invalidate_or_clean(struct hostile *hostile)
{
    struct fwsim *sim = hostile->machine->sim;
    const uint64_t kind = hostile_take(hostile, 1) % (FWSIM_TLBI_RVAALE1OS + 3);
    const uint64_t operand = hostile_take(hostile, 8);

    if (kind <= FWSIM_TLBI_RVAALE1OS) {
        fwsim_invalidate_tlb(sim, (enum fwsim_tlbi)kind, operand);
    } else {
        /* Huge ones are rare, because they are slow. */
        const uint64_t bits = hostile_take(hostile, 1);
        fwsim_clean_cache(sim, kind % 2 ? MACHINE_RAM + operand % MACHINE_RAM_SIZE : operand,
                          UINT64_C(1) << bits % (bits < 0xfc ? 16 : 64));
    }
}

struct fwsim_config hostile_take_config(struct hostile *hostile)
{
    static const char *const all[] = {"all", NULL};
    const uint64_t choice = hostile_take(hostile, 1);
    return (struct fwsim_config){
        .record_path = choice % 8 == 7 ? "/dev/null" : NULL,
        .silenced_rules = choice % 8 == 6 ? all : NULL,
        .fatal_rules = choice % 8 == 5 ? all : NULL,
        .seed = choice / 8,
    };
}

static uint64_t take_value(struct hostile *hostile, enum fault_parameter id)
{
    const struct parameter_info *info = parameter_info(id);
    if (info->form == VALUE_TIME) {
        return take_delay(hostile);
    }
    const uint64_t most = id == PARAMETER_COUNT ? MOST_REPEATS : info->most;
    const uint64_t value = hostile_take(hostile, most > UINT16_MAX ? 8 : 2);
    return MAX(most == UINT64_MAX ? value : value % (most + 1), info->least);
}

static struct trigger take_trigger(struct hostile *hostile)
{
    const enum trigger_kind kind = hostile_take(hostile, 1) % TRIGGER_KIND_COUNT;
    const uint64_t value = hostile_take(hostile, 1);
    return (struct trigger){
        .kind = kind,
        .first_job = 1 + value % FEW_JOBS,
        .last_job = 1 + value % FEW_JOBS + value / 128 * FEW_JOBS,
        .stage = value % BOOT_STAGE_COUNT,
        .time_ns = kind == TRIGGER_TIME ? hostile->machine->host.now_ns + value * 1000 : 0,
        .billionths = value * FAULT_CERTAIN / UINT8_MAX,
        .earlier = value % FAULT_KIND_COUNT,
    };
}

static void inject_fault(struct hostile *hostile)
{
    struct fault_spec spec = {.kind = hostile_take(hostile, 1) % FAULT_KIND_COUNT};

    spec.trigger = take_trigger(hostile);
    for (const struct parameter_default *row = fault_info(spec.kind)->parameters; row->id; row++) {
        spec.values[row->id] = take_value(hostile, row->id);
        spec.given[row->id] = true;
    }
    g_autofree char *text = fault_spec_text(&spec);
    fwsim_inject(hostile->machine->sim, text, NULL);
}

static void check_link(G_GNUC_UNUSED void *context, const struct fwsim_wait *wait)
{
    g_assert(g_utf8_validate(wait->text, -1, NULL) && *wait->text);
}

static void ask_why(struct hostile *hostile)
{
    fwsim_explain(hostile->machine->sim, check_link, NULL);
}

static void reset(struct hostile *hostile)
{
    fwsim_reset(hostile->machine->sim);
}

void hostile_run_step(struct hostile *hostile, enum hostile_step step)
{
    static void (*const steps[HOSTILE_STEP_COUNT])(struct hostile *) = {
        [HOSTILE_OVERWRITE] = overwrite,
        [HOSTILE_PASS_TIME] = pass_time,
        [HOSTILE_REDIRECT] = redirect,
        [HOSTILE_REMAP] = remap,
        [HOSTILE_MAINTAIN] = invalidate_or_clean,
        [HOSTILE_INJECT] = inject_fault,
        [HOSTILE_ASK_WHY] = ask_why,
        [HOSTILE_RESET] = reset,
    };
    steps[step](hostile);
}

struct gpu_render hostile_load_pass(struct machine *machine, unsigned context)
{
    g_autoptr(Played) played = played_new("image frame rgba8 32x32\npass colour=frame\n"
                                          "program idle {\nstop\n}\nvertex idle\nfragment idle\n"
                                          "draw points count=0");

    played_run_into(played, machine, context);
    g_assert_cmpint(played->state, ==, GPU_JOB_DONE);
    return played->script->render;
}
