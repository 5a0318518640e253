// A Mortise plugin. `mortise plugin dev .` opens the editor, and rebuilds and reloads this at each save.

#include "mortise_helpers.h"

#define PICKUP "crane.Pickup"

// Draws the component in the Inspector. The arguments are the scene, the entity and the component's fields.
static MortiseStatus inspect(MortiseValue arguments, MortiseBuffer *result) {
    MortiseValue pickup = mortise_item(arguments, 2);
    long long points = mortise_as_int(mortise_field(pickup, "points"));
    double shown = (double)points;
    MortiseNumberStyle style = {.min = 0, .max = 1000, .step = 0.2, .unit = mortise_str(""), .look = MORTISE_LOOK_INTEGER};
    mortise_label("Points");
    mortise.widgets->number(mortise_str("Points"), &shown, style);
    points = (long long)shown;
    if (mortise_button("Double")) points *= 2;
    mortise_put(result, "{points: l}", points);
    return MORTISE_STATUS_OK;
}

static MortiseStatus add(MortiseValue arguments, MortiseBuffer *result) {
    (void)arguments, (void)result;
    MortiseDocumentId scene = mortise.scene->active();
    MortiseEntityId top = {{0}}, pickup;
    MORTISE_TRY(mortise.scene->spawn(scene, mortise_str("Pickup"), &top, &pickup));
    MORTISE_TRY(mortise_add(scene, &pickup, PICKUP, "{points: i}", 10));
    mortise_log(MORTISE_INFO, "added a pickup");
    return mortise.selection->select(scene, (MortiseEntityIdSlice){&pickup, 1}, MORTISE_SELECT_MODE_REPLACE);
}

static MortiseStatus load(void) {
    MORTISE_TRY(mortise_register("component", PICKUP, NULL,
                                 "{name: s, doc: s, ty: {fields: [{name: s, ty: <Int (i, b)>, default: i}]}}",
                                 PICKUP, "Something for the player to collect.", "points", 32, false, 0));
    MORTISE_TRY(mortise_register("inspector", "crane.inspect", inspect, "{component: s}", PICKUP));
    return mortise_register("command", "crane.add", add, "{title: s, menu: s, order: i}", "Crane Pickup", "Create", 500);
}

MORTISE_PLUGIN("crane", "0.1.0", load)
