/* Finding a stream's pins from the few that the graph names. Each role has a list of likely paths,
 * and the first that the module has is taken. If it has none, the first is reported as missing. */
#include "crosscheck/modules/pins.h"

#include "ir/verilog_names.h"
#include "rtl/netlist/clocking.h"

const char *const data_member_names[] = {"data", "tdata", "payload", "dat", "bits", NULL};

struct search {
    struct arena *arena;
    const struct module_view *view;
    const struct interface *stated;
    const struct port *port; /* NULL for a module that is no node */
    bool is_output;

    /* What the graph's 'port' turned out to be. */
    enum {
        STEM_DATA,      /* the data itself, beside which the others lie */
        STEM_INTERFACE, /* a SystemVerilog interface */
        STEM_PREFIX     /* the start of each of a protocol's names */
    } kind;
    struct pin_path stem;
    bool is_axis;
    bool has_fifo_write_side; /* ap_fifo: din, write and full_n, and not dout, empty_n and read */

    /* Of several streams in one set of vectors, this is number `index` of `count`. */
    int64_t index, count;

    struct stream_pin best;
    struct pin_path best_path;
};

static struct pin_path path_of_name(const char *name)
{
    return (struct pin_path){.steps = {{.name = name}}, .count = 1};
}

static struct pin_path path_with_step(struct pin_path path, struct pin_step step)
{
    if (path.count < MOST_PIN_STEPS)
        path.steps[path.count++] = step;
    return path;
}

static size_t last_name_at(const struct pin_path *path)
{
    size_t at = path->count - 1;
    while (!path->steps[at].name)
        at--;
    return at;
}

static const char *stem_name(const struct search *s)
{
    return s->stem.steps[last_name_at(&s->stem)].name;
}

static bool is_found(const struct search *s)
{
    return s->best.state == PIN_FOUND;
}

static void offer(struct search *s, struct pin_path path)
{
    if (is_found(s))
        return;
    struct stream_pin pin = pin_find(s->view, &path);
    /* A port that is there says more about the mistake than one that is not. */
    if (pin.state == PIN_FOUND || s->best.state == PIN_ABSENT ||
        (s->best.state == PIN_NO_PORT && pin.state != PIN_NO_PORT)) {
        s->best = pin;
        s->best_path = path;
    }
}

/* Offers the stem with its last name replaced, and without the selects after that. */
static void offer_beside(struct search *s, const char *name)
{
    struct pin_path path = s->stem;
    path.count = last_name_at(&path) + 1;
    path.steps[path.count - 1].name = name;
    offer(s, path);
}

static void offer_member(struct search *s, const char *name)
{
    offer(s, path_with_step(s->stem, (struct pin_step){.name = name}));
}

static void offer_prefixed(struct search *s, const char *suffix)
{
    const char *prefix = stem_name(s), *gap = str_ends_with(prefix, "_") ? "" : "_";
    offer_beside(s, str_format(s->arena, "%s%s%s", prefix, gap, suffix));
    if (!is_found(s))
        offer_beside(s, str_format(s->arena, "%s%s%s", prefix, gap, str_upper(s->arena, suffix)));
}

static struct stream_pin take_best(struct search *s)
{
    struct stream_pin pin = s->best;
    if (pin.state != PIN_ABSENT)
        pin_name(s->arena, &pin, &s->best_path);
    s->best = (struct stream_pin){0};
    return pin;
}

/* Narrows the best pin to this stream's equal share of it. */
static void take_share(struct search *s)
{
    int64_t left = 0, right = 0;
    if (!is_found(s) || s->index == UNKNOWN || (s->count == 1 && s->index == 0))
        return;
    struct pin_step step = {.left = s->index, .right = s->index};
    type_bounds(s->best.part.type, &left, &right);
    int64_t length = type_length(s->best.part.type);
    if (length != UNKNOWN && s->count > 0 && length % s->count == 0) {
        int64_t share = length / s->count, low = smaller_of(left, right) + (s->index * share);
        step = left < right ? (struct pin_step){.left = low, .right = low + share - 1}
                            : (struct pin_step){.left = low + share - 1, .right = low};
        step.is_range = share > 1;
    } else if (s->view->module && s->count > 1) {
        return; /* one pin for all */
    }
    s->best.state = PIN_ABSENT;
    offer(s, path_with_step(s->best_path, step));
}

static const char *axis_suffix(struct search *s, enum pin_role role)
{
    return str_format(s->arena, "t%s", pin_role_names[role]);
}

/* NULL if the protocol has no such pin. */
static const char *protocol_suffix(struct search *s, enum pin_role role)
{
    static const char *const fifo_sides[2][PIN_ROLE_COUNT] = {
        {[PIN_DATA] = "dout", [PIN_VALID] = "empty_n", [PIN_READY] = "read"},
        {[PIN_DATA] = "din", [PIN_VALID] = "write", [PIN_READY] = "full_n"}};
    return s->is_axis ? axis_suffix(s, role) : fifo_sides[s->has_fifo_write_side][role];
}

static void offer_members(struct search *s, enum pin_role role)
{
    const char *const others[] = {pin_role_names[role], axis_suffix(s, role),
                                  role == PIN_VALID   ? "vld"
                                  : role == PIN_READY ? "rdy"
                                                      : NULL,
                                  NULL};
    if (s->stated->protocol || s->is_axis)
        offer_member(s, protocol_suffix(s, role));
    for (const char *const *name = role == PIN_DATA ? data_member_names : others; *name; name++) {
        offer_member(s, *name);
        offer_member(s, str_upper(s->arena, *name));
    }
}

/* The name with i_ and o_ at its start, or _i and _o at its end, swapped. */
static const char *opposite_name(struct arena *arena, const char *name)
{
    size_t size = strlen(name);
    char *flipped = str_copy(arena, name, size);
    if (size > 2 && name[size - 2] == '_' && strchr("io", name[size - 1]))
        flipped[size - 1] = name[size - 1] == 'i' ? 'o' : 'i';
    else if (size > 2 && name[1] == '_' && name[2] != '_' && strchr("io", name[0]))
        flipped[0] = name[0] == 'i' ? 'o' : 'i';
    return flipped;
}

/* The o_ in o_ready may be its direction, or the name of another stream. */
static void offer_opposite(struct search *s, const char *ready)
{
    struct search trial = *s;
    offer_beside(&trial, ready);
    if (!str_equal(trial.best.direction, s->is_output ? "output" : "input"))
        *s = trial;
}

/* s_tvalid for s_tdata, x_valid for x, ready_o for data_i, a_vld for a_dat, x__valid for
 * x__payload. */
static void offer_handshakes(struct search *s, enum pin_role role)
{
    static const char *const data_words[] = {"data", "DATA", "payload", "bits", "dat"};
    const char *data = stem_name(s), *word = pin_role_names[role];
    const char *usual = str_format(s->arena, "%s_%s", data, word);
    if (!str_ends_with(data, "data") && !str_ends_with(data, "DATA"))
        offer_beside(s, usual);

    const char *const words[] = {word, role == PIN_VALID ? "vld" : "rdy"};
    for (size_t i = 0; i < COUNT_OF(data_words) && !is_found(s); i++) {
        const char *at = NULL;
        for (const char *next = data; (next = strstr(next, data_words[i])); next++)
            at = next;
        for (size_t j = 0; at && j < COUNT_OF(words); j++) {
            const char *name = str_format(s->arena, "%.*s%s%s", (int)(at - data), data,
                                          *at == 'D' ? str_upper(s->arena, words[j]) : words[j],
                                          at + strlen(data_words[i]));
            if (role == PIN_READY && !is_found(s))
                offer_opposite(s, opposite_name(s->arena, name));
            offer_beside(s, name);
        }
    }
    offer_beside(s, usual);
    if (s->port && !is_found(s))
        offer(s, path_of_name(str_format(s->arena, "%s_%s", port_rtl_name(s->port), word)));
}

/* The only clock, or else the one whose name starts as the stream's do: s_clk for s_axis. */
static void offer_clock(struct search *s)
{
    const char *stream = s->stem.steps[0].name, *chosen = NULL;
    size_t clocks = 0, longest = 0;
    if (s->view->module)
        EACH_CHILD (variable, s->view->module) {
            const char *name = element_name(variable);
            if (!str_equal(variable->fields[FIELD_ROLE], "input") || !is_named_like_clock(name))
                continue;
            size_t shared = 0;
            for (size_t i = 0; name[i] && name[i] == stream[i]; i++)
                shared = name[i] == '_' || stream[i + 1] == '\0' ? i + 1 : shared;
            if (clocks++ == 0 || shared > longest)
                chosen = name;
            else if (shared == longest)
                chosen = NULL;
            longest = shared > longest ? shared : longest;
        }
    if (chosen)
        offer(s, path_of_name(chosen));
    if (clocks == 0 && s->kind == STEM_INTERFACE && s->view->module) {
        offer_member(s, "clk");
        offer_member(s, "aclk");
    }
}

static struct stream_pin find_stated(struct search *s, enum pin_role role)
{
    const char *text = s->stated->pins[role].text;
    struct pin_path path;
    if (!pin_path_read(s->arena, text, &path))
        path = path_of_name(text);
    if (s->kind == STEM_INTERFACE) {
        struct pin_path member = s->stem;
        for (size_t i = 0; i < path.count; i++)
            member = path_with_step(member, path.steps[i]);
        if (s->view->module)
            offer(s, member);
    }
    offer(s, path);
    s->best.is_stated = true;
    s->best.is_active_low = s->stated->is_active_low[role];
    return take_best(s);
}

static struct stream_pin find_role(struct search *s, enum pin_role role)
{
    bool is_needed = role == PIN_DATA || role == PIN_VALID || role == PIN_READY;
    if (s->stated->lacks[role] ||
        (pin_is_sideband(role) && !s->is_axis && !s->stated->pins[role].text))
        return (struct stream_pin){0};
    if (role != PIN_DATA && s->stated->pins[role].text)
        return find_stated(s, role);

    if (role == PIN_CLOCK) {
        offer_clock(s);
    } else if (s->kind == STEM_INTERFACE) {
        offer_members(s, role);
    } else {
        if (s->kind == STEM_PREFIX)
            offer_prefixed(s, protocol_suffix(s, role));
        else
            offer_handshakes(s, role);
        /* A fork may have one data bus for all its outputs. */
        if (role != PIN_DATA || !s->port || pin_bits(&s->best) == UNKNOWN ||
            pin_bits(&s->best) != port_width(s->port))
            take_share(s);
    }
    if (!is_needed && !is_found(s))
        s->best = (struct stream_pin){0};
    return take_best(s);
}

/* Sets the stem to what the graph states, or else to a usual name that the module has. */
static void choose_stem(struct search *s)
{
    const char *text = s->stated->pins[PIN_DATA].text;
    if (text) {
        if (!pin_path_read(s->arena, text, &s->stem))
            s->stem = path_of_name(text);
        return;
    }
    const char *own = s->is_output ? "data_out_0" : "data_in_0";
    const char *const names[] = {
        s->stated->protocol == PROTOCOL_AXIS ? axis_prefix(s->is_output) : NULL,
        s->port ? port_rtl_name(s->port) : own, s->port ? s->port->name : NULL};
    const char *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!names[i])
            continue;
        s->stem = path_of_name(names[i]);
        offer(s, s->stem);
        if (s->stated->protocol)
            offer_prefixed(s, protocol_suffix(s, PIN_DATA));
        bool is_there = s->best.state != PIN_NO_PORT;
        s->best = (struct stream_pin){0};
        if (is_there)
            return;
        chosen = chosen ? chosen : names[i];
    }
    s->stem = path_of_name(chosen);
}

/* A kernel writes to the write side of a FIFO, and the FIFO's own module has that side as its
 * input. */
static void choose_fifo_side(struct search *s)
{
    offer_prefixed(s, protocol_suffix(s, PIN_DATA));
    struct stream_pin data = take_best(s);
    s->has_fifo_write_side ^= true;
    offer_prefixed(s, protocol_suffix(s, PIN_DATA));
    struct stream_pin other = take_best(s);
    const char *wanted = s->is_output ? "output" : "input";
    bool is_fifo =
        other.state == PIN_FOUND &&
        (s->view->module ? str_equal(other.direction, wanted) && !str_equal(data.direction, wanted)
                         : data.state == PIN_FOUND);
    s->has_fifo_write_side = s->is_output != is_fifo;
}

/* The prefix m_axis[1] is the second of as many streams as m_axis_tvalid has bits. */
static void take_prefix(struct search *s)
{
    s->kind = STEM_PREFIX;
    if (!s->is_axis)
        choose_fifo_side(s);
    const struct pin_step *last = &s->stem.steps[s->stem.count - 1];
    if (last->name)
        return;
    s->index = last->left;
    offer_prefixed(s, protocol_suffix(s, PIN_VALID));
    s->count = pin_bits(&s->best);
    s->best = (struct stream_pin){0};
}

/* A slice that is one of several equal parts has the same part of the valid and the ready. */
static void take_slice(struct search *s, const struct stream_pin *data)
{
    if (!data->is_slice || pin_bits(data) == UNKNOWN || !data->variable)
        return;
    struct layout whole = layout_of(s->view->netlist, data->variable);
    int64_t bits = pin_bits(data);
    if (layout_bits(whole) % bits || data->part.offset % bits)
        return;
    s->count = layout_bits(whole) / bits;
    s->index = data->part.offset / bits;
    if (whole.ascends)
        s->index = s->count - 1 - s->index;
}

static void find_data(struct search *s, struct stream_pins *pins)
{
    struct stream_pin *data = &pins->of[PIN_DATA];
    bool is_stated = s->stated->pins[PIN_DATA].text;
    s->is_axis = s->stated->protocol == PROTOCOL_AXIS;
    s->has_fifo_write_side = s->is_output;
    choose_stem(s);
    if (s->stated->lacks[PIN_DATA])
        return;

    offer(s, s->stem);
    *data = take_best(s);
    data->is_stated = is_stated;
    bool is_interface_port = variable_is_interface_port(data->declaration);
    if (pin_is_interface(data) ||
        (!s->view->module && s->stated->protocol && data->state == PIN_FOUND)) {
        s->kind = STEM_INTERFACE;
        *data = find_role(s, PIN_DATA);
        s->is_axis |= data->state == PIN_FOUND && strcasecmp(data->member, "tdata") == 0;
    } else if (s->stated->protocol && !is_interface_port) {
        take_prefix(s);
        *data = find_role(s, PIN_DATA);
    } else if (data->state == PIN_NO_PORT && !is_stated && s->port &&
               s->port->format.kind == FORMAT_BLOCK) {
        offer_beside(s, str_format(s->arena, "m%s", stem_name(s)));
        *data = take_best(s);
        offer_beside(s, str_format(s->arena, "e%s", stem_name(s)));
        pins->of[PIN_EXPONENT] = take_best(s);
    } else {
        s->is_axis = false;
        take_slice(s, data);
    }
    pins->pads_to_bytes = s->is_axis;
}

static struct search begin_search(struct arena *arena, const struct module_view *view,
                                  const struct interface *stated, bool is_output)
{
    return (struct search){arena, view, stated ? stated : &usual_interface, .is_output = is_output,
                           .index = UNKNOWN};
}

static struct stream_pins find_all(struct search *s)
{
    struct stream_pins pins = {0};
    find_data(s, &pins);
    for (enum pin_role role = PIN_VALID; role < PIN_ROLE_COUNT; role++)
        pins.of[role] = find_role(s, role);
    return pins;
}

struct stream_pins stream_pins_of(struct arena *arena, const struct module_view *view,
                                  const struct port *port)
{
    struct search s = begin_search(arena, view, port->interface, port->is_output);
    s.port = port;
    return find_all(&s);
}

struct stream_pins buffer_pins_of(struct arena *arena, const struct module_view *view,
                                  const struct interface *interface, bool is_output)
{
    struct search s = begin_search(arena, view, interface, is_output);
    return find_all(&s);
}

struct stream_pins stream_data_of(struct arena *arena, const struct module_view *view,
                                  const struct port *port)
{
    struct search s = begin_search(arena, view, port->interface, port->is_output);
    struct stream_pins pins = {0};
    s.port = port;
    find_data(&s, &pins);
    return pins;
}
