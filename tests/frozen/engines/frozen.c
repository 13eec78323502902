// A game written from the first release's manual, and compiled with that release's header. It runs in
// tests/frozen/programs.

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "playact.h"

#define JSON(...) #__VA_ARGS__

static const char *file(const char *name) {
    static char texts[8][4096];
    static int used;
    FILE *input = fopen(name, "rb");
    assert(input && used < 8 && fread(texts[used], 1, 4095, input) > 0 && feof(input));
    fclose(input);
    return texts[used++];
}

static int says(PlayactAnswer *answer, const char *path, const char *wanted) {
    const char *text = playact_answer_text(answer, path);
    int does = text && strcmp(text, wanted) == 0;
    playact_answer_free(answer);
    return does;
}

static void reload_and_free(PlayactSession *session) {
    PlayactAnswer *save = playact_save(session);
    assert(playact_restore(session, playact_answer_text(save, "/saved")) == PLAYACT_OK);
    playact_answer_free(save);
    playact_session_free(session);
}

static const char *const TICK = JSON({"time": 0, "state": {"entities": [
    {"id": "ann", "kind": "farmer"}, {"id": "bean", "kind": "plant", "dry": true}]}});

static void agents(void) {
    PlayactLibrary *library = playact_library_read(file("farm.library.json"));
    assert(says(playact_library_about(library), "/game", "farm"));
    PlayactSession *runtime = playact_runtime_new(library, 1);
    playact_library_free(library);
    assert(!playact_ask(runtime, "{") && playact_last_error_code() == PLAYACT_REFUSED && *playact_last_error());
    assert(!playact_ask(runtime, NULL) && playact_last_error_code() == PLAYACT_BAD_ARGUMENT);
    assert(says(playact_ask(runtime, JSON({"start": {"goal": "Tend(bean)", "actors": ["ann"]}})), "/status", "running"));
    PlayactAnswer *decision = playact_ask(runtime, TICK);
    assert(playact_answer_count(decision, "/actions") == 1 && playact_answer_count(decision, "/cancel") == 0);
    assert(*playact_answer_text(decision, "") == '{' && says(decision, "/actions/0/args/plant", "bean"));
    reload_and_free(runtime);

    PlayactSession *recorder = playact_recorder_new("farm");
    PlayactAnswer *recorded = playact_ask(recorder, TICK);
    assert(strstr(playact_answer_text(recorded, "/append"), "playact-trace/"));
    playact_answer_free(recorded);
    playact_session_free(recorder);
}

static void characters(void) {
    PlayactCast *cast = playact_cast_read(file("farm.cast.json"));
    PlayactLibrary *library = playact_cast_library(cast);
    assert(library && says(playact_cast_about(cast), "/faults", "[]"));
    PlayactSession *troupe = playact_troupe_new(cast, 1);
    playact_library_free(library);
    playact_cast_free(cast);
    assert(says(playact_ask(troupe, TICK), "/actions/0/name", "Water"));
    PlayactAnswer *seen = playact_ask(troupe, JSON({"inspect": {}}));
    assert(playact_answer_number(seen, "/characters/0/motives/worry") == 20);
    playact_answer_free(seen);
    reload_and_free(troupe);
}

static void mediation(void) {
    PlayactStory *story = playact_story_read(file("gate.story.json"), file("gate.domain.pddl"), file("gate.problem.pddl"));
    assert(says(playact_story_about(story), "/warnings", "[]"));
    assert(says(playact_story_describe(story, "(pay ann penny)"), "/sentence", "Ann pays a penny."));
    assert(says(playact_story_describe(story, "(pay ann penny)"), "/goals/0", "Tend(penny)"));
    PlayactSession *it = playact_mediator_new(story);
    playact_story_free(story);
    while (playact_think(it) == 1) continue;
    assert(playact_think(it) == 0 && playact_cancel(it) == PLAYACT_OK);
    assert(says(playact_ask(it, JSON({"attempt": {"action": "(toss ann penny)", "now": 0}})), "/ruling", "intervene"));
    assert(says(playact_ask(it, JSON({"decide": "(toss ann penny)"})), "/happened", "(fumble ann penny)"));
    PlayactAnswer *seen = playact_ask(it, JSON({"inspect": {}}));
    assert(playact_answer_count(seen, "/choices") == 2 && says(seen, "/plan/0", "(pay ann penny)"));
    assert(says(playact_ask(it, JSON({"observe": "(pay ann penny)"})), "/cues/0", "(unlock tom ann)"));
    seen = playact_ask(it, JSON({"state": {"entities": [
        {"id": "ann", "kind": "person"}, {"id": "tom", "kind": "person"}, {"id": "penny", "kind": "thing", "holder": "ann"}]}}));
    assert(playact_answer_count(seen, "/choices") == 2);
    playact_answer_free(seen);
    playact_answer_free(playact_ask(it, JSON({"observe_fact": {"fact": "(has ann penny)", "holds": false}})));
    playact_answer_free(playact_ask(it, JSON({"observe_fact": {"fact": "(asked ann)", "holds": false}})));
    seen = playact_ask(it, JSON({"replan": {}}));
    assert(playact_answer_text(seen, "/failure"));
    playact_answer_free(seen);
    reload_and_free(it);
}

static void management(void) {
    PlayactDrama *drama = playact_drama_read(file("well.drama.json"));
    PlayactSession *compiled = playact_manager_with_policy(drama, file("well.policy.json"));
    PlayactSession *searching = playact_manager_with_search(drama, 100);
    playact_drama_free(drama);
    assert(says(playact_ask(compiled, JSON({"happened": "drought"})), "/action/name", "gossip"));
    assert(says(playact_ask(searching, JSON({"happened": "drought"})), "/happened/0", "drought"));
    reload_and_free(compiled);
    reload_and_free(searching);
}

int main(void) {
    assert(strchr(playact_version(), '.'));
    agents();
    characters();
    mediation();
    management();
    return 0;
}
