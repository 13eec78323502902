// Playact's runtime, for C99 and C++. docs/reference/engines.md in Playact's source has the requests and their answers.
// Made by cbindgen from src/c; do not edit.
//
// Text       All text is UTF-8 and ends with a NUL. Playact keeps no pointer to the caller's text.
// Ownership  The caller frees each handle that it is given, once, with that type's _free function, which accepts NULL.
//            Handles can be freed in any order. Text that Playact returns is lent, and never freed by the caller.
// Errors     A function that fails returns NULL, unless it says otherwise, and playact_last_error tells why. A NULL
//            argument is such a failure. No panic leaves the library.
// Threads    Any handle can be used on any thread, and on several at once; calls on one session take turns. Only
//            freeing a handle must not overlap another call on it. Playact starts no thread and opens no file.
// Versions   A program that follows this header and the manual keeps working with later versions, which may add
//            functions, requests and fields of answers.

#ifndef PLAYACT_H
#define PLAYACT_H

#include <stddef.h>
#include <stdint.h>

// No failure.
#define PLAYACT_OK 0

// An argument is null, is not UTF-8, or is a session of the wrong kind. Nothing has changed.
#define PLAYACT_BAD_ARGUMENT 1

// A file's text, a request or a path was refused, or a search was cancelled. Nothing has changed.
#define PLAYACT_REFUSED 2

// A fault in Playact itself. The session that had it fails every later call, and can still be
// freed.
#define PLAYACT_BROKEN 3

// A JSON object that Playact answered with.
typedef struct PlayactAnswer PlayactAnswer;

// Roles, who plays them, and the library that they draw on.
typedef struct PlayactCast PlayactCast;

// Plot points, a manager's actions, and what makes a story good.
typedef struct PlayactDrama PlayactDrama;

// Everything learned for one game.
typedef struct PlayactLibrary PlayactLibrary;

// A runtime, a troupe, a mediator, a drama manager or a recorder.
typedef struct PlayactSession PlayactSession;

// A story with its PDDL.
typedef struct PlayactStory PlayactStory;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.0". The text is static.
const char *playact_version(void);

// The part of an answer at a path, which is a JSON pointer such as "/actions/0/name". A string is
// given as its own text, and anything else as JSON, so the path "" gives the whole answer. The
// text is valid until the answer is freed. Fails if there is nothing at the path, or null.
const char *playact_answer_text(const PlayactAnswer *answer, const char *path);

// The number at a path, whatever the C locale, with 1 and 0 for true and false. Fails with NaN if
// there is none.
double playact_answer_number(const PlayactAnswer *answer, const char *path);

// The length of the list at a path. It is 0 if there is none, since answers leave some empty lists
// out.
size_t playact_answer_count(const PlayactAnswer *answer, const char *path);

void playact_answer_free(PlayactAnswer *answer);

// Why the last call that failed on this thread did, or "" if none has. The text is valid until
// another call fails on this thread, or the thread ends. Its wording is for people, and may
// change.
const char *playact_last_error(void);

// The kind of that failure: one of the PLAYACT_ codes. Later versions may add codes.
int32_t playact_last_error_code(void);

// Reads the text that `playact learn` or `playact export --format json` wrote.
PlayactLibrary *playact_library_read(const char *json);

// Answers {"game": the name of the game that it was learned for}.
PlayactAnswer *playact_library_about(const PlayactLibrary *library);

void playact_library_free(PlayactLibrary *library);

// Reads the text that `playact cast export` wrote.
PlayactCast *playact_cast_read(const char *json);

// Answers {"faults": [what is wrong in its roles and parts]}. All else still runs.
PlayactAnswer *playact_cast_about(const PlayactCast *cast);

// A new handle to a cast's library, to run agents beside the characters.
PlayactLibrary *playact_cast_library(const PlayactCast *cast);

void playact_cast_free(PlayactCast *cast);

// Reads the texts of a story file, and of the domain and the problem that it names.
PlayactStory *playact_story_read(const char *json, const char *domain, const char *problem);

// Answers {"warnings": [the minor mistakes that did not stop it from being read]}.
PlayactAnswer *playact_story_about(const PlayactStory *story);

// For an action such as "(go bob beach drawbridge)", answers {"sentence": the author's words for
// it, "goals": [the goals by which its actor carries it out, one after another]}.
PlayactAnswer *playact_story_describe(const PlayactStory *story, const char *action);

void playact_story_free(PlayactStory *story);

// Reads the text of a drama file.
PlayactDrama *playact_drama_read(const char *json);

void playact_drama_free(PlayactDrama *drama);

// A session that runs agents on goals. The seed settles the choices that are left to chance.
PlayactSession *playact_runtime_new(const PlayactLibrary *library, uint64_t seed);

// A session that runs a cast's characters.
PlayactSession *playact_troupe_new(const PlayactCast *cast, uint64_t seed);

// A session that keeps a story's ending within reach, whatever the player does.
PlayactSession *playact_mediator_new(const PlayactStory *story);

// A session that manages a drama by the text that `playact drama compile` wrote.
PlayactSession *playact_manager_with_policy(const PlayactDrama *drama, const char *policy);

// A session that manages a drama by search, playing out about `budget` plot points for each
// decision. The commands use 30000. It rehearses first, which can take seconds: make it once, and
// ask it to restart.
PlayactSession *playact_manager_with_search(const PlayactDrama *drama, uint64_t budget);

// A session that records one demonstration of the game that has this name in its game file. Its
// requests are a trace's entries. It answers each with {"append": text}, which the caller adds to
// the end of the trace's file.
PlayactSession *playact_recorder_new(const char *game);

// Answers a request, which is a JSON object as in the line protocol and may have line breaks. A
// request that is refused fails, and changes nothing.
PlayactAnswer *playact_ask(PlayactSession *session, const char *request);

// Answers {"saved": text to keep in the game's own save}. Any session but a recorder can be saved.
PlayactAnswer *playact_save(PlayactSession *session);

// Goes on from such a text, in any session of the same kind and content. Returns PLAYACT_OK or the
// error's code.
int32_t playact_restore(PlayactSession *session, const char *saved);

// Has a mediator make one decision ahead of time: a plan, or its ruling on something that the
// player may do next. Returns 1 if there was one to make, 0 if there is none until the story moves
// on, and -1 on failure. It holds up no other call while it searches, so a thread of the game's
// own can call it over and over.
int32_t playact_think(PlayactSession *mediator);

// Cuts short the searches that other threads have under way in a mediator, without waiting for
// them. Later calls, and other kinds of session, are not affected. Returns PLAYACT_OK or the
// error's code.
int32_t playact_cancel(PlayactSession *session);

void playact_session_free(PlayactSession *session);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PLAYACT_H */
