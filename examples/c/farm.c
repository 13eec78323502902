// A farm that a script plays for the recorder, and that Playact then plays on a field that it has not seen.
// Run it from the top of the source; .ci/engines has the commands.

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "playact.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: expected %s (the last error: %s)\n", line, condition, playact_last_error());
        exit(1);
    }
}

// ---- Text and files ----

typedef struct {
    char bytes[4096];
    size_t length;
} Text;

// A program that calls setlocale must keep LC_NUMERIC at "C" for this, since JSON has no decimal comma.
static void add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text->length += (size_t)vsnprintf(text->bytes + text->length, sizeof text->bytes - text->length, format, arguments);
    va_end(arguments);
    EXPECT(text->length < sizeof text->bytes);
}

static FILE *open_file(const char *folder, const char *name, const char *mode) {
    Text path = {"", 0};
    add(&path, "%s/%s", folder, name);
    FILE *file = fopen(path.bytes, mode);
    if (!file) {
        perror(path.bytes);
        exit(2);
    }
    return file;
}

static char *read_file(const char *folder, const char *name) {
    FILE *file = open_file(folder, name, "rb");
    EXPECT(fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = (char *)calloc(size + 1, 1);
    EXPECT(text && fread(text, 1, size, file) == size);
    fclose(file);
    return text;
}

// ---- Asking ----

static PlayactAnswer *ask(PlayactSession *session, const char *request) {
    PlayactAnswer *answer = playact_ask(session, request);
    EXPECT(answer != NULL);
    return answer;
}

static bool has(const PlayactAnswer *answer, const char *path, const char *wanted) {
    const char *text = playact_answer_text(answer, path);
    return text && strcmp(text, wanted) == 0;
}

// Whether an answer has this text at a path. It frees the answer.
static bool says(PlayactAnswer *answer, const char *path, const char *wanted) {
    bool does = answer && has(answer, path, wanted);
    playact_answer_free(answer);
    return does;
}

static bool failed_with(int32_t code, const char *words) {
    return playact_last_error_code() == code && strstr(playact_last_error(), words);
}

// ---- The game: a dry plant needs one and a half times its size in water before it can be picked ----

static const char *const NAMES[] = {"kale", "żółta dynia", "大根", "pea", "свёкла", "yam, red", "🌽", "leek"};

typedef struct {
    const char *name;
    double x, y, size;
    bool dry, picked;
} Plant;

typedef struct {
    Plant plants[8];
    int count;
    double time, x, y;
} Field;

static Field new_field(int level, int count) {
    Field field;
    memset(&field, 0, sizeof field);
    for (int n = 0; n < count; n++) {
        double x = (n * 7 + level * 5) % 13 + 0.5, y = (n * n * 3 + level) % 11, size = 1 + (n + level * 3) / 4.0;
        Plant plant = {NAMES[n], x, y, size, (n + level) % 2 == 0, false};
        field.plants[field.count++] = plant;
    }
    return field;
}

static double steps_to(const Field *field, const Plant *plant) {
    return fabs(plant->x - field->x) + fabs(plant->y - field->y);
}

static Plant *nearest_unpicked(Field *field) {
    Plant *nearest = NULL;
    for (Plant *plant = field->plants; plant < field->plants + field->count; plant++) {
        if (!plant->picked && (!nearest || steps_to(field, plant) < steps_to(field, nearest))) nearest = plant;
    }
    return nearest;
}

// Walks to a plant, and waters or picks it.
static void tend(Field *field, Plant *plant) {
    field->time += 1 + steps_to(field, plant);
    field->x = plant->x;
    field->y = plant->y;
    plant->picked = !plant->dry;
    plant->dry = false;
}

// A tick, with these further fields. Time passes only by an action, so every tick but the first reports an end.
static Text tick(const Field *field, const char *more) {
    Text text = {"", 0};
    add(&text, "{\"time\": %g, \"state\": {\"entities\": [", field->time);
    add(&text, "{\"id\": \"ann\", \"kind\": \"farmer\", \"x\": %g, \"y\": %g}", field->x, field->y);
    for (const Plant *it = field->plants; it < field->plants + field->count; it++) {
        add(&text, ", {\"id\": \"%s\", \"kind\": \"plant\", \"x\": %g, \"y\": %g, ", it->name, it->x, it->y);
        add(&text, "\"size\": %g, \"dry\": %s, ", it->size, it->dry ? "true" : "false");
        add(&text, "\"picked\": %s}", it->picked ? "true" : "false");
    }
    add(&text, "]}, \"ended\": [%s]%s}", field->time > 0 ? "{\"actor\": \"ann\", \"ok\": true}" : "", more);
    return text;
}

static PlayactAnswer *send_tick(PlayactSession *session, const Field *field, const char *more) {
    Text request = tick(field, more);
    return ask(session, request.bytes);
}

// ---- Recording ----

static void record(const char *folder, int level) {
    Text name = {"", 0};
    add(&name, "day-%d.trace.jsonl", level);
    FILE *trace = open_file(folder, name.bytes, "wb");
    PlayactSession *recorder = playact_recorder_new("farm");
    Field field = new_field(level, 5);
    for (bool is_over = false; !is_over;) {
        // This stands in for a player.
        Plant *plant = nearest_unpicked(&field);
        Text chosen = {"", 0};
        if (plant) {
            add(&chosen, ", \"actions\": [{\"actor\": \"ann\", \"name\": \"%s\", ", plant->dry ? "Water" : "Pick");
            add(&chosen, "\"goals\": [\"Harvest()\", \"Tend(\\\"%s\\\")\"], ", plant->name);
            add(&chosen, "\"args\": {\"plant\": \"%s\"", plant->name);
            if (plant->dry) add(&chosen, ", \"litres\": %g", plant->size * 1.5);
            add(&chosen, "}}]");
        }
        PlayactAnswer *answer = send_tick(recorder, &field, chosen.bytes);
        EXPECT(fputs(playact_answer_text(answer, "/append"), trace) >= 0 && fflush(trace) == 0);
        playact_answer_free(answer);
        if (plant) tend(&field, plant);
        is_over = !plant;
    }
    playact_session_free(recorder);
    EXPECT(fclose(trace) == 0);
}

// ---- Playing ----

static void carry_out(Field *field, const PlayactAnswer *decision) {
    Plant *plant = field->plants;
    while (!has(decision, "/actions/0/args/plant", plant->name)) EXPECT(++plant < field->plants + field->count);
    printf("%s %s\n", playact_answer_text(decision, "/actions/0/name"),
           playact_answer_text(decision, "/actions/0/args"));
    EXPECT(has(decision, "/actions/0/name", plant->dry ? "Water" : "Pick"));
    EXPECT(!plant->dry || fabs(playact_answer_number(decision, "/actions/0/args/litres") - plant->size * 1.5) < 1e-6);
    tend(field, plant);
}

// The farmer walks and waves at once, on two channels.
static void play_keys(void) {
    char *json = read_file("examples/farm", "yard.library.json");
    PlayactLibrary *library = playact_library_read(json);
    PlayactSession *runtime = playact_runtime_new(library, 0);
    const char *crow_comes = "{\"time\": 0, \"state\": {\"entities\": [{\"id\": \"crow\", \"kind\": \"crow\"}, "
                             "{\"id\": \"ann\", \"kind\": \"farmer\", \"x\": 0, \"y\": 0}]}}";
    const char *wave_ends = "{\"time\": 1, \"state\": {\"changes\": true}, "
                            "\"ended\": [{\"actor\": \"ann\", \"only\": \"Wave\"}]}";
    const char *crow_goes = "{\"time\": 2, \"state\": {\"changes\": true, \"gone\": [\"crow\"]}}";
    EXPECT(says(ask(runtime, "{\"start\": {\"goal\": \"Guard()\", \"actors\": [\"ann\"]}}"), "/status", "running"));
    PlayactAnswer *both = ask(runtime, crow_comes);
    EXPECT(playact_answer_count(both, "/actions") == 2);
    playact_answer_free(both);
    EXPECT(says(ask(runtime, wave_ends), "/actions/0/name", "Wave"));
    EXPECT(says(ask(runtime, crow_goes), "/release/0/name", "Wave"));
    playact_session_free(runtime);
    playact_library_free(library);
    free(json);
}

// Before each action, the game is saved and loaded into a new runtime.
static void play(const PlayactLibrary *library) {
    Field field = new_field(4, 8);
    PlayactSession *runtime = playact_runtime_new(library, 0);
    EXPECT(says(ask(runtime, "{\"start\": {\"goal\": \"Harvest()\", \"actors\": [\"ann\"]}}"), "/status", "running"));
    PlayactAnswer *decision;
    while (playact_answer_count(decision = send_tick(runtime, &field, ""), "/actions") > 0) {
        PlayactAnswer *why = ask(runtime, "{\"why\": {\"actor\": \"ann\"}}"), *save = playact_save(runtime);
        EXPECT(strstr(playact_answer_text(why, "/why"), "Harvest") != NULL);
        playact_session_free(runtime);
        runtime = playact_runtime_new(library, 0);
        EXPECT(playact_restore(runtime, playact_answer_text(save, "/saved")) == PLAYACT_OK);
        carry_out(&field, decision);
        playact_answer_free(why);
        playact_answer_free(save);
        playact_answer_free(decision);
    }
    EXPECT(says(decision, "/status", "succeeded") && !nearest_unpicked(&field));
    playact_session_free(runtime);
}

static void make_mistakes(const PlayactLibrary *library) {
    PlayactSession *runtime = playact_runtime_new(library, 0);
    EXPECT(!playact_library_read("{\"format\": ") && failed_with(PLAYACT_REFUSED, "line 1"));
    EXPECT(!playact_runtime_new(NULL, 0) && failed_with(PLAYACT_BAD_ARGUMENT, "library"));
    EXPECT(!playact_ask(runtime, "{\"restore\": \"\xff\"}") && failed_with(PLAYACT_BAD_ARGUMENT, "UTF-8"));
    EXPECT(!playact_ask(runtime, "{\"start\": {\"goal\": \"Plough()\", \"actors\": []}}"));
    EXPECT(failed_with(PLAYACT_REFUSED, "Plough"));
    EXPECT(playact_restore(runtime, "no save") == PLAYACT_REFUSED);
    EXPECT(playact_think(runtime) == -1 && failed_with(PLAYACT_BAD_ARGUMENT, "mediator"));
    EXPECT(says(ask(runtime, "{\"inspect\": {}}"), "/agents", "{}"));
    playact_session_free(runtime);
}

static void play_cast(const char *folder) {
    char *json = read_file(folder, "farm.cast.json");
    PlayactCast *cast = playact_cast_read(json);
    free(json);
    PlayactLibrary *library = playact_cast_library(cast);
    EXPECT(says(playact_cast_about(cast), "/faults", "[]") && says(playact_library_about(library), "/game", "farm"));
    PlayactSession *troupe = playact_troupe_new(cast, 0);
    playact_library_free(library);
    playact_cast_free(cast);

    Field field = new_field(4, 8);
    const char *part = "{\"cast\": {\"actor\": \"ann\", \"role\": \"Farmer\", \"options\": {\"crop\": \"大根\"}}}";
    playact_answer_free(ask(troupe, part));
    EXPECT(says(send_tick(troupe, &field, ""), "/actions/0/args/plant", "大根"));
    EXPECT(says(ask(troupe, "{\"inspect\": {}}"), "/characters/0/behaviors/0", "Tend"));
    playact_session_free(troupe);
}

static void play_story(void) {
    const char *island = "assets/stories/island";
    char *json = read_file(island, "island.story.json");
    char *domain = read_file(island, "domain.pddl"), *problem = read_file(island, "problem.pddl");
    PlayactStory *story = playact_story_read(json, domain, problem);
    free(json);
    free(domain);
    free(problem);
    EXPECT(says(playact_story_about(story), "/warnings", "[]"));
    EXPECT(says(playact_story_describe(story, "(go bob beach vending)"), "/goals/0", "GoTo(vending)"));

    PlayactSession *mediator = playact_mediator_new(story);
    playact_answer_free(ask(mediator, "{\"observe\": \"(go bob beach vending)\"}"));
    // A game does this on a thread of its own.
    while (playact_think(mediator) == 1) continue;
    const char *buy = "{\"attempt\": {\"action\": \"(buy bob chips coin vending)\", \"now\": 0}}";
    EXPECT(says(ask(mediator, buy), "/happened", "(refund bob chips coin vending)"));
    EXPECT(says(ask(mediator, "{\"leave\": \"bob\"}"), "/cues/0", "(go bob vending drawbridge)"));
    EXPECT(says(ask(mediator, "{\"join\": \"bob\"}"), "/players/0", "bob"));
    EXPECT(says(ask(mediator, "{\"together\": [\"(go bob vending drawbridge)\"]}"), "/rulings/0/ruling", "allow"));
    EXPECT(playact_cancel(mediator) == PLAYACT_OK);
    playact_session_free(mediator);
    playact_story_free(story);
}

static void play_drama(void) {
    char *json = read_file("assets/dramas", "dungeon-small.drama.json");
    PlayactDrama *drama = playact_drama_read(json);
    free(json);
    const char *policy =
        "{\"format\": \"playact-policy/1\", \"drama\": \"dungeon-small\", \"nodes\": [{\"do\": [\"hide_key\"]}]}";
    PlayactSession *compiled = playact_manager_with_policy(drama, policy);
    PlayactSession *searching = playact_manager_with_search(drama, 100);
    playact_drama_free(drama);
    EXPECT(says(ask(compiled, "{\"happened\": \"get_sword\"}"), "/action/name", "hide_key"));
    EXPECT(says(ask(searching, "{\"happened\": \"get_sword\"}"), "/happened/0", "get_sword"));
    playact_session_free(compiled);
    playact_session_free(searching);
}

int main(int count, char **arguments) {
    if (count != 3 || (strcmp(arguments[1], "record") != 0 && strcmp(arguments[1], "play") != 0)) {
        fputs("usage: farm record|play FOLDER\n", stderr);
        return 2;
    }
    const char *folder = arguments[2];
    printf("Playact %s\n", playact_version());
    if (strcmp(arguments[1], "record") == 0) {
        for (int level = 1; level <= 3; level++) record(folder, level);
        return 0;
    }
    char *json = read_file(folder, "farm.library.json");
    PlayactLibrary *library = playact_library_read(json);
    free(json);
    EXPECT(library != NULL);
    play(library);
    make_mistakes(library);
    playact_library_free(library);
    play_cast(folder);
    play_keys();
    play_story();
    play_drama();
    puts("All is as expected.");
    return 0;
}
