// Playact for C#: records demonstrations, and plays libraries, casts, stories and dramas. Put this file in your
// project, and the native library (playact.dll, libplayact.so or libplayact.dylib) where the engine finds it.
// docs/reference/engines.md in Playact's source has the steps. It needs C# 7 and .NET Standard 2.0.
//
// What Playact refuses throws a PlayactException and changes nothing. Any object that can be disposed can be used on
// any thread, and disposed in any order.

// The warnings of nullable references, since Mono's compiler cannot read "#nullable disable".
#if NETCOREAPP3_0_OR_GREATER || UNITY_2020_2_OR_NEWER
#pragma warning disable 8600, 8601, 8602, 8603, 8604, 8618, 8619, 8620, 8625
#endif

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Playact
{
    // ---- What a game reports ----

    /// <summary>A place in the world. A flat game leaves Z at zero.</summary>
    public struct Point
    {
        public readonly double X, Y, Z;

        public Point(double x, double y, double z = 0) { X = x; Y = y; Z = z; }

        public override string ToString() => ((Value)this).ToString();
    }

    /// <summary>An attribute or an argument: null, a boolean, a number, text or a list. Text that equals an entity's id
    /// refers to that entity. Reading it as what it is not throws an InvalidCastException.</summary>
    public struct Value
    {
        // Null, a bool, a double, a string or a Value[]; within an answer, also a Dictionary<string, Value>.
        internal readonly object Raw;

        internal Value(object raw) { Raw = raw; }

        public static readonly Value Null = default(Value);

        public static Value List(params Value[] items) => new Value(items.Clone());

        public static implicit operator Value(bool value) => new Value(value);
        public static implicit operator Value(int value) => new Value((double)value);
        public static implicit operator Value(double value) => new Value(value);
        public static implicit operator Value(string value) => new Value(value);

        // Too long for a double, it can only be an id, and is kept exactly.
        public static implicit operator Value(long value) =>
            new Value(value > 1L << 53 || value < -(1L << 53)
                ? (object)value.ToString(JsonText.Culture) : (double)value);
        public static implicit operator Value(ulong value) =>
            new Value(value > 1UL << 53 ? (object)value.ToString(JsonText.Culture) : (double)value);

        // Each of these fits both a signed and an unsigned type above, so the compiler could not choose.
        public static implicit operator Value(uint value) => new Value((double)value);
        public static implicit operator Value(ushort value) => new Value((double)value);
        public static implicit operator Value(byte value) => new Value((double)value);
        public static implicit operator Value(char value) => new Value((double)value);

        // By its digits, so that 0.1f equals the 0.1 of a condition.
        public static implicit operator Value(float value) =>
            value == Math.Floor(value)
                ? (double)value : double.Parse(value.ToString("R", JsonText.Culture), JsonText.Culture);

        public static implicit operator Value(Point point) =>
            point.Z == 0 ? List(point.X, point.Y) : List(point.X, point.Y, point.Z);

        public bool IsNull => Raw == null;
        public bool AsBool() => As<bool>("a boolean");
        public double AsNumber() => As<double>("a number");
        public IReadOnlyList<Value> AsList() => As<Value[]>("a list");

        /// <summary>Text, or an entity's id. Null gives null.</summary>
        public string AsText() => IsNull ? null : As<string>("text");

        public Point AsPoint()
        {
            var items = As<Value[]>("a position");
            if (items.Length != 2 && items.Length != 3) throw new InvalidCastException(this + " is not a position");
            return new Point(items[0].AsNumber(), items[1].AsNumber(), items.Length == 3 ? items[2].AsNumber() : 0);
        }

        /// <summary>As JSON, in any culture.</summary>
        public override string ToString() => JsonText.Write(this);

        T As<T>(string what) => Raw is T ? (T)Raw : throw new InvalidCastException(this + " is not " + what);

        // Answers leave out what is empty, so these take null for empty.
        internal Dictionary<string, Value> Fields =>
            Raw as Dictionary<string, Value> ?? new Dictionary<string, Value>();
        internal Value this[string name] => Fields.TryGetValue(name, out Value field) ? field : Null;
        internal T[] Each<T>(Func<Value, T> read) => IsNull ? new T[0] : AsList().Select(read).ToArray();
        internal string[] Texts() => Each(item => item.AsText());
        internal T AsEnum<T>() where T : struct =>
            Enum.TryParse(AsText().Replace("-", ""), true, out T known) ? known : default(T);
    }

    /// <summary>One thing in a game's world.</summary>
    public sealed class Entity : IJson
    {
        public string Id { get; }
        public string Kind { get; }
        public Point? Position { get; set; }
        public Dictionary<string, Value> Attributes { get; } = new Dictionary<string, Value>();

        public Entity(string id, string kind) { Id = id; Kind = kind; }

        public Entity At(double x, double y, double z = 0) { Position = new Point(x, y, z); return this; }
        public Entity With(string attribute, Value value) { Attributes[attribute] = value; return this; }

        Fields IJson.ToJson()
        {
            var fields = new Fields { { "id", Id }, { "kind", Kind }, { "x", Position?.X }, { "y", Position?.Y } };
            if (Position?.Z != 0) fields.Add("z", Position?.Z);
            return fields.With(Attributes);
        }
    }

    /// <summary>The world at one moment, as the side that decides knows it.</summary>
    public sealed class State : IJson
    {
        public List<Entity> Entities { get; }
        public Dictionary<string, Value> Globals { get; } = new Dictionary<string, Value>();
        string[] gone;
        int[] size;
        int[][] blocked;

        public State(params Entity[] entities) : this((IEnumerable<Entity>)entities) { }
        public State(IEnumerable<Entity> entities) { Entities = entities.ToList(); }

        /// <summary>
        /// A state that lists only the entities that changed, each whole, and the ids that are gone. The globals stay
        /// as they were unless it has any.
        /// </summary>
        public static State Changes(IEnumerable<Entity> changed, params string[] gone) =>
            new State(changed) { gone = gone };

        public State WithGlobal(string name, Value value) { Globals[name] = value; return this; }

        /// <summary>The bounds of a grid, which hold until they are replaced.</summary>
        public State WithSize(int width, int height) { size = new[] { width, height }; return this; }

        /// <summary>A grid's walls, which hold until they are replaced.</summary>
        public State WithBlocked(IEnumerable<Point> cells)
        {
            blocked = cells.Select(cell => new[] { (int)Math.Round(cell.X), (int)Math.Round(cell.Y) }).ToArray();
            return this;
        }

        Fields IJson.ToJson() => new Fields
        {
            { "changes", gone == null ? null : (object)true }, { "entities", Entities }, { "gone", gone },
            { "globals", Globals.Count == 0 ? null : Globals }, { "size", size }, { "blocked", blocked },
        };
    }

    /// <summary>Something said, a door slammed.</summary>
    public sealed class GameEvent : IJson
    {
        public string Name { get; }
        public Dictionary<string, Value> Attributes { get; } = new Dictionary<string, Value>();

        public GameEvent(string name) { Name = name; }

        public GameEvent With(string attribute, Value value) { Attributes[attribute] = value; return this; }

        Fields IJson.ToJson() => new Fields { { "name", Name } }.With(Attributes);
    }

    /// <summary>What a game reports at one moment.</summary>
    public sealed class Tick
    {
        /// <summary>
        /// In any unit, as long as it never runs backwards and is the one that the demonstrations used.
        /// </summary>
        public double Time { get; }
        public State State { get; }
        readonly List<Fields> ended = new List<Fields>();
        readonly List<GameEvent> events = new List<GameEvent>();
        readonly Fields views = new Fields();

        public Tick(double time, State state) { Time = time; State = JsonText.Needed(state, nameof(state)); }

        /// <summary>
        /// Reports that an actor's action is over, and whether it worked. A replaced one is not reported.
        /// </summary>
        public Tick WithEnded(string actor, bool ok = true)
        {
            ended.Add(new Fields { { "actor", actor }, { "ok", ok } });
            return this;
        }

        /// <summary>The same for just one of the actions of an actor who does several things at once.</summary>
        public Tick WithEndedAction(string actor, string action, bool ok = true)
        {
            var only = JsonText.Needed(action, nameof(action));
            ended.Add(new Fields { { "actor", actor }, { "ok", ok }, { "only", only } });
            return this;
        }

        public Tick WithEvent(GameEvent happened) { events.Add(happened); return this; }

        /// <summary>
        /// For a troupe: what one character alone knows, as a whole state, in place of the tick's own.
        /// </summary>
        public Tick WithView(string actor, State state, params GameEvent[] seen)
        {
            views.Add(actor, new Fields { { "state", state }, { "events", seen } });
            return this;
        }

        internal Fields ToJson() => new Fields
        {
            { "time", Time }, { "state", State }, { "ended", ended }, { "events", events },
            { "views", views.Count == 0 ? null : views },
        };
    }

    /// <summary>Something that an actor does. It replaces what that actor was doing on its channel.</summary>
    public sealed class GameAction : IJson
    {
        public string Actor { get; }
        public string Name { get; }
        /// <summary>By the names of the action's parameters.</summary>
        public Dictionary<string, Value> Args { get; } = new Dictionary<string, Value>();
        /// <summary>
        /// In a recording, the goals that it serves, outermost first. They can be left to the designer.
        /// </summary>
        public List<string> Goals { get; } = new List<string>();

        public GameAction(string actor, string name) { Actor = actor; Name = name; }

        internal GameAction(Value json) : this(json["actor"].AsText(), json["name"].AsText())
        {
            Args = json["args"].Fields;
        }

        public Value this[string parameter] => Args[parameter];

        public GameAction With(string parameter, Value value) { Args[parameter] = value; return this; }
        public GameAction Serving(params string[] goals) { Goals.AddRange(goals); return this; }

        public override string ToString() => Actor + ": " + Goal.Of(Name, Args.Values.ToArray());

        Fields IJson.ToJson() =>
            new Fields { { "actor", Actor }, { "name", Name }, { "args", Args }, { "goals", Goals } };
    }

    public static class Goal
    {
        /// <summary>A goal as text, such as Deliver("e7"), whatever characters its arguments have.</summary>
        public static string Of(string name, params Value[] args) => name + "(" + string.Join(", ", args) + ")";
    }

    /// <summary>The entities that an agent may give actions to. An id or an array of ids converts to this.</summary>
    public sealed class Actors
    {
        readonly object chosen;

        Actors(object chosen) { this.chosen = chosen; }

        internal static object ToJson(Actors actors) => JsonText.Needed(actors, nameof(actors)).chosen;

        public static Actors These(IEnumerable<string> ids) => new Actors(ids.ToArray());

        /// <summary>Every entity for which a condition such as "mine" holds at the time.</summary>
        public static Actors Matching(string condition) => new Actors(JsonText.Needed(condition, nameof(condition)));

        public static implicit operator Actors(string id) => These(new[] { id });
        public static implicit operator Actors(string[] ids) => These(ids);
    }

    // ---- What Playact answers. Unknown stands for whatever a later native library adds. ----

    public enum Status { Unknown, Running, Succeeded, Failed }
    public enum Beat { Unknown, Start, Interrupt, Resume, Finish, Role }
    public enum Outcome { Unknown, Done, Failed, Abandoned }
    public enum Ruling { Unknown, Allow, Accommodate, Intervene, Impossible }
    public enum DramaEffect { Unknown, Cause, Hint, Deny, ReEnable, Relocate }

    /// <summary>What the game is to do after a tick.</summary>
    public sealed class Decision
    {
        /// <summary>Actions to start. Each is given once, not at every tick.</summary>
        public IReadOnlyList<GameAction> Actions { get; }
        /// <summary>The actors whose actions are no longer wanted, and who are given no new one.</summary>
        public IReadOnlyList<string> Cancel { get; }
        /// <summary>The actions that are to stop, of actors who go on with others on other channels.</summary>
        public IReadOnlyList<Release> Release { get; }
        /// <summary>Running while any agent is, then Failed if any failed, and otherwise Succeeded.</summary>
        public Status Status { get; }
        /// <summary>Why the first failed agent did, when the status is Failed.</summary>
        public string Failure { get; }
        /// <summary>In a troupe, the behaviors that began, stopped or went on, and the roles that were taken.</summary>
        public IReadOnlyList<Happening> Happenings { get; }
        /// <summary>The steps that were forced in this tick. The game need do nothing about them.</summary>
        public IReadOnlyList<Fallback> Fallback { get; }

        internal Decision(Value json)
        {
            Actions = json["actions"].Each(action => new GameAction(action));
            Cancel = json["cancel"].Texts();
            Release = json["release"].Each(released => new Release(released));
            Status = json["status"].AsEnum<Status>();
            Failure = json["failure"].AsText();
            Happenings = json["happenings"].Each(happening => new Happening(happening));
            Fallback = json["fallback"].Each(forced => new Fallback(forced));
        }
    }

    /// <summary>One of the things that an actor does at once, which is to stop.</summary>
    public sealed class Release
    {
        public string Actor { get; }
        /// <summary>The action's name.</summary>
        public string Name { get; }

        internal Release(Value json)
        {
            Actor = json["actor"].AsText();
            Name = json["name"].AsText();
        }
    }

    /// <summary>A step that was forced because its behavior had stalled.</summary>
    public sealed class Fallback
    {
        /// <summary>Null for a subgoal that was given to the team.</summary>
        public string Actor { get; }
        /// <summary>The goal whose behavior has the step.</summary>
        public string Goal { get; }
        /// <summary>The step as the script has it.</summary>
        public string Step { get; }

        internal Fallback(Value json)
        {
            Actor = json["actor"].AsText();
            Goal = json["goal"].AsText();
            Step = json["step"].AsText();
        }
    }

    /// <summary>How an agent's goal stands.</summary>
    public sealed class Agent
    {
        public string Name { get; }
        public Status Status { get; }
        public string Failure { get; }

        internal Agent(string name, Value json)
        {
            Name = name;
            Status = json["status"].AsEnum<Status>();
            Failure = json["failure"].AsText();
        }
    }

    public sealed class Happening
    {
        public double Time { get; }
        public string Actor { get; }
        public Beat Event { get; }
        /// <summary>Of the behavior or the role.</summary>
        public string Name { get; }
        /// <summary>The partner in a collaboration, or null.</summary>
        public string With { get; }
        /// <summary>How a behavior finished.</summary>
        public Outcome? Outcome { get; }

        internal Happening(Value json)
        {
            Time = json["time"].AsNumber();
            Actor = json["actor"].AsText();
            Event = json["event"].AsEnum<Beat>();
            Name = json["name"].AsText();
            With = json["with"].AsText();
            if (!json["outcome"].IsNull) Outcome = json["outcome"].AsEnum<Outcome>();
        }
    }

    public sealed class Character
    {
        public string Actor { get; }
        public string Role { get; }
        /// <summary>The one on top, and then those that it interrupted.</summary>
        public IReadOnlyList<string> Behaviors { get; }
        /// <summary>Each from 0 to 100.</summary>
        public IReadOnlyDictionary<string, double> Motives { get; }

        internal Character(Value json)
        {
            Actor = json["actor"].AsText();
            Role = json["role"].AsText();
            Behaviors = json["behaviors"].Texts();
            Motives = json["motives"].Fields.ToDictionary(motive => motive.Key, motive => motive.Value.AsNumber());
        }
    }

    /// <summary>What came of an action of the player.</summary>
    public sealed class Verdict
    {
        public Ruling Ruling { get; }
        /// <summary>What the game is to show: the action itself or a failure mode. Null if it was impossible.</summary>
        public string Happened { get; }

        internal Verdict(Value json) { Ruling = json["ruling"].AsEnum<Ruling>(); Happened = json["happened"].AsText(); }
    }

    /// <summary>How a mediated story stands.</summary>
    public sealed class StoryStanding
    {
        /// <summary>
        /// The steps that remain, which are none once the ending is reached. Null while there is no plan.
        /// </summary>
        public IReadOnlyList<string> Plan { get; }
        /// <summary>The steps that other characters can start now. Observe each when it is done.</summary>
        public IReadOnlyList<string> Cues { get; }
        /// <summary>All that the players can do now.</summary>
        public IReadOnlyList<string> Choices { get; }
        /// <summary>The characters that people play, in the order in which they joined.</summary>
        public IReadOnlyList<string> Players { get; }
        /// <summary>Why the characters take the steps of the plan.</summary>
        public IReadOnlyList<CharacterReason> Reasons { get; }
        /// <summary>Why no plan is coming, or null.</summary>
        public string Failure { get; }

        internal StoryStanding(Value json)
        {
            Plan = json["plan"].IsNull ? null : json["plan"].Texts();
            Cues = json["cues"].Texts();
            Choices = json["choices"].Texts();
            Players = json["players"].Texts();
            Reasons = json["reasons"].Each(it => new CharacterReason(it));
            Failure = json["failure"].AsText();
        }
    }

    /// <summary>Why a character takes a step of the plan.</summary>
    public sealed class CharacterReason
    {
        /// <summary>The step's index in the plan.</summary>
        public int Step { get; }
        public string Agent { get; }
        /// <summary>What the character intends, such as "(has army ark)".</summary>
        public string Goal { get; }
        /// <summary>What it expects to happen, from this step until the goal is met.</summary>
        public IReadOnlyList<string> Plan { get; }
        /// <summary>The steps of that plan that will not happen.</summary>
        public IReadOnlyList<string> Undone { get; }

        internal CharacterReason(Value json)
        {
            Step = (int)json["step"].AsNumber();
            Agent = json["agent"].AsText();
            Goal = json["goal"].AsText();
            Plan = json["plan"].Texts();
            Undone = json["undone"].Texts();
        }
    }

    /// <summary>An action of the drama file, for the game to carry out.</summary>
    public sealed class DramaAction
    {
        public string Name { get; }
        public DramaEffect Does { get; }
        /// <summary>The plot point that it acts on.</summary>
        public string Point { get; }
        /// <summary>The room that a relocation moves the plot point to.</summary>
        public string To { get; }
        /// <summary>The goal that carries it out, as Runtime.Start takes it, or null.</summary>
        public string Goal { get; }
        /// <summary>Who is to pursue the goal.</summary>
        public string Actor { get; }

        internal DramaAction(Value json)
        {
            Name = json["name"].AsText();
            Does = json["does"].AsEnum<DramaEffect>();
            Point = json["point"].AsText();
            To = json["to"].AsText();
            Goal = json["goal"].AsText();
            Actor = json["actor"].AsText();
        }
    }

    /// <summary>What a drama manager took in, and what the game is to do about it.</summary>
    public sealed class DramaDirection
    {
        /// <summary>The plot points that have just happened.</summary>
        public IReadOnlyList<string> Happened { get; }
        /// <summary>The plot points whose denial has run out. The game allows them again, before the action.</summary>
        public IReadOnlyList<string> Lapsed { get; }
        /// <summary>Null for doing nothing.</summary>
        public DramaAction Action { get; }

        internal DramaDirection(Value json)
        {
            Happened = json["happened"].Texts();
            Lapsed = json["lapsed"].Texts();
            Action = json["action"].IsNull ? null : new DramaAction(json["action"]);
        }
    }

    /// <summary>How a managed story stands.</summary>
    public sealed class DramaStanding
    {
        /// <summary>The plot points so far, in order.</summary>
        public IReadOnlyList<string> Story { get; }
        /// <summary>The plot points that the ordering allows next and that are not denied.</summary>
        public IReadOnlyList<string> Available { get; }
        /// <summary>The plot points that the game is to keep from happening.</summary>
        public IReadOnlyList<string> Denied { get; }
        /// <summary>From 0 to 1, once an ending has happened.</summary>
        public double? Quality { get; }
        public bool IsOver => Quality.HasValue;

        internal DramaStanding(Value json)
        {
            Story = json["story"].Texts();
            Available = json["available"].Texts();
            Denied = json["denied"].Texts();
            if (!json["quality"].IsNull) Quality = json["quality"].AsNumber();
        }
    }

    public sealed class PlayactException : Exception
    {
        /// <summary>The fault is Playact's own. The object that had it can only be disposed.</summary>
        public bool IsBroken { get; }

        internal PlayactException(string message, bool isBroken) : base(message) { IsBroken = isBroken; }
    }

    // ---- What an author made: read once, and shared ----

    /// <summary>Something that lives in the native library.</summary>
    public abstract class NativeObject : IDisposable
    {
        internal readonly Handle Handle;

        internal NativeObject(IntPtr pointer, Action<IntPtr> free) { Handle = new Handle(pointer, free); }

        internal static Handle HandleOf<T>(T resource) where T : NativeObject =>
            JsonText.Needed(resource, typeof(T).Name.ToLowerInvariant()).Handle;

        public virtual void Dispose() => Handle.Dispose();
    }

    /// <summary>Everything learned for one game.</summary>
    public sealed class Library : NativeObject
    {
        internal Library(IntPtr pointer) : base(pointer, Native.playact_library_free) { }

        /// <summary>Reads what "playact learn" or "playact export --format json" wrote.</summary>
        public static Library FromJson(string json) => new Library(Native.playact_library_read(Native.Bytes(json)));

        /// <summary>The name of the game that it was learned for.</summary>
        public string Game => Native.Take(Native.playact_library_about(Handle))["game"].AsText();
    }

    /// <summary>Roles, who plays them, and the library that they draw on.</summary>
    public sealed class Cast : NativeObject
    {
        Cast(IntPtr pointer) : base(pointer, Native.playact_cast_free) { }

        /// <summary>Reads what "playact cast export" wrote.</summary>
        public static Cast FromJson(string json) => new Cast(Native.playact_cast_read(Native.Bytes(json)));

        /// <summary>What is wrong in its roles and parts. All else still runs.</summary>
        public IReadOnlyList<string> Faults() => Native.Take(Native.playact_cast_about(Handle))["faults"].Texts();

        /// <summary>Its library, to run agents beside the characters. Dispose it too.</summary>
        public Library OpenLibrary() => new Library(Native.playact_cast_library(Handle));
    }

    /// <summary>A story with its PDDL. Its actions are text, such as "(go bob beach drawbridge)".</summary>
    public sealed class Story : NativeObject
    {
        Story(IntPtr pointer) : base(pointer, Native.playact_story_free) { }

        /// <summary>Reads the texts of a story file, and of the domain and the problem that it names.</summary>
        public static Story FromTexts(string story, string domain, string problem) =>
            new Story(Native.playact_story_read(Native.Bytes(story), Native.Bytes(domain), Native.Bytes(problem)));

        /// <summary>The minor mistakes that did not stop it from being read.</summary>
        public IReadOnlyList<string> Warnings() => Native.Take(Native.playact_story_about(Handle))["warnings"].Texts();

        /// <summary>An action in the author's words.</summary>
        public string Sentence(string action) => Describe(action)["sentence"].AsText();

        /// <summary>The goals by which an action's actor carries it out, one after another.</summary>
        public IReadOnlyList<string> Goals(string action) => Describe(action)["goals"].Texts();

        Value Describe(string action) => Native.Take(Native.playact_story_describe(Handle, Native.Bytes(action)));
    }

    /// <summary>Plot points, a manager's actions, and what makes a story good.</summary>
    public sealed class Drama : NativeObject
    {
        Drama(IntPtr pointer) : base(pointer, Native.playact_drama_free) { }

        public static Drama FromJson(string json) => new Drama(Native.playact_drama_read(Native.Bytes(json)));
    }

    // ---- What runs in a game ----

    /// <summary>Something that runs in one game, and is saved with it.</summary>
    public abstract class Session : NativeObject
    {
        internal Session(IntPtr pointer) : base(pointer, Native.playact_session_free) { }

        /// <summary>Text to keep in the game's own save.</summary>
        public string Save() => Ask("save", new Fields())["saved"].AsText();

        /// <summary>Goes on from a save of the same content, exactly as it would have.</summary>
        public void Restore(string saved) => Ask("restore", saved);

        internal Value Ask(string request, object content) =>
            Ask(new Fields { { request, JsonText.Needed(content, request) } });

        internal Value About(string request, string actor) =>
            Ask(request, new Fields { { "actor", JsonText.Needed(actor, nameof(actor)) } });

        internal virtual Value Ask(Fields request) => Native.Ask(Handle, request);
    }

    /// <summary>Runs agents. An agent has a name, a goal and some actors, and all decide on one state a tick.</summary>
    public sealed class Runtime : Session
    {
        /// <summary>The seed settles the choices that the demonstrations left to chance.</summary>
        public Runtime(Library library, ulong seed = 0) : base(Native.playact_runtime_new(HandleOf(library), seed)) { }

        /// <summary>The native library's version.</summary>
        public static string Version => Native.Text(Native.playact_version());

        /// <summary>Starts an agent on a goal such as "Harvest()", in place of any agent of that name.</summary>
        public void Start(string agent, string goal, Actors actors) =>
            Ask("start", Named(agent).With("goal", goal).With("actors", Actors.ToJson(actors)));

        /// <summary>Removes an agent. The next decision cancels its actions.</summary>
        public void Stop(string agent) => Ask("stop", Named(agent));

        public void SetGoal(string agent, string goal) => Ask("change", Named(agent).With("goal", goal));

        /// <summary>Gives an agent other actors. It keeps its goal and its progress.</summary>
        public void SetActors(string agent, Actors actors) =>
            Ask("change", Named(agent).With("actors", Actors.ToJson(actors)));

        /// <summary>
        /// Takes in one moment. Call it when an action ends or the state changes; more often does no harm.
        /// </summary>
        public Decision Tick(Tick tick) => new Decision(Ask(tick.ToJson()));

        /// <summary>One that has finished stays until it is stopped.</summary>
        public IReadOnlyList<Agent> Agents() =>
            Ask("inspect", new Fields())["agents"].Fields.Select(agent => new Agent(agent.Key, agent.Value)).ToArray();

        /// <summary>Why an actor is doing what it does. The wording is for people, and may change.</summary>
        public string Why(string actor) => About("why", actor)["why"].AsText();

        /// <summary>An agent's live goal tree, a line for each goal and step.</summary>
        public string GoalTree(string agent) => Ask("why", Named(agent))["why"].AsText();

        static Fields Named(string agent) => new Fields { { "name", JsonText.Needed(agent, nameof(agent)) } };
    }

    /// <summary>Runs a cast's characters. Each takes its role in the first tick whose state has it.</summary>
    public sealed class Troupe : Session
    {
        public Troupe(Cast cast, ulong seed = 0) : base(Native.playact_troupe_new(HandleOf(cast), seed)) { }

        public Decision Tick(Tick tick) => new Decision(Ask(tick.ToJson()));

        /// <summary>
        /// Gives an actor a role from the next tick on, with its options and where its motives start.
        /// </summary>
        public void Cast(string actor, string role,
            IDictionary<string, Value> options = null, IDictionary<string, Value> motives = null)
        {
            var part = new Fields { { "actor", actor }, { "role", role } };
            Ask("cast", part.With("options", options).With("motives", motives));
        }

        /// <summary>Takes an actor out of the cast. The next decision cancels its action.</summary>
        public void Dismiss(string actor) => About("dismiss", actor);

        /// <summary>Leaves a character to the game, as for a cut scene.</summary>
        public void TakeOver(string actor) => About("take_over", actor);

        public void HandBack(string actor) => About("hand_back", actor);

        /// <summary>Begins again as the cast's file has it. Time may then start again.</summary>
        public void Restart() => Ask("start", new Fields());

        public IReadOnlyList<Character> Characters() =>
            Ask("inspect", new Fields())["characters"].Each(character => new Character(character));

        public Character Character(string actor) => new Character(About("inspect", actor)["characters"].AsList()[0]);

        /// <summary>Explains a character, from its role and motives down to its action.</summary>
        public string Why(string actor) => About("why", actor)["why"].AsText();
    }

    /// <summary>Keeps a story's ending within reach, whatever the player does.</summary>
    public sealed class Mediator : Session
    {
        readonly object gate = new object();
        Thread thinker;
        bool hasNews = true, isEnding;
        volatile PlayactException fault;

        public Mediator(Story story) : base(Native.playact_mediator_new(HandleOf(story))) { }

        /// <summary>
        /// Starts a thread that decides ahead of time on what the player may do next. It runs until Dispose.
        /// </summary>
        public void ThinkInBackground()
        {
            lock (gate)
            {
                if (thinker != null || isEnding) return;
                thinker = new Thread(KeepThinking) { IsBackground = true, Name = "Playact mediator" };
                thinker.Start();
            }
        }

        /// <summary>
        /// Makes one such decision on this thread, for a game without threads. False if none is left.
        /// </summary>
        public bool Think() => Native.Checked(Native.playact_think(Handle)) == 1;

        /// <summary>Rules on an action of the player without any search. Null means undecided: ask again in the next
        /// frame. Once now, in seconds, has moved on by the story's patience, it is accommodated.</summary>
        public Verdict Attempt(string action, double now)
        {
            var answer = Ask("attempt", new Fields { { "action", action }, { "now", now } });
            return answer["ruling"].IsNull ? null : new Verdict(answer);
        }

        /// <summary>Rules on an action of the player, and searches here and now if it is undecided.</summary>
        public Verdict Decide(string action) => new Verdict(Ask("decide", action));

        /// <summary>Rules on actions that several players tried at the same time. The verdicts are in the order of
        /// settling, which is that in which their players joined.</summary>
        public IReadOnlyList<KeyValuePair<string, Verdict>> DecideTogether(params string[] actions) =>
            Ask("together", actions)["rulings"]
                .Each(it => new KeyValuePair<string, Verdict>(it["action"].AsText(), new Verdict(it)));

        /// <summary>Makes a character a player, whose actions are ruled on.</summary>
        public void Join(string character) => Ask("join", character);

        /// <summary>Hands a player's character back to the story.</summary>
        public void Leave(string character) => Ask("leave", character);

        /// <summary>Searches here and now for up to this many different plans. The first is the present one.</summary>
        public IReadOnlyList<IReadOnlyList<string>> Alternatives(int count) =>
            Ask("alternatives", count)["alternatives"].Each(it => it.Texts());

        /// <summary>Makes these steps the plan.</summary>
        public void Follow(IEnumerable<string> steps) => Ask("follow", steps);

        /// <summary>Searches here and now, if a plan is wanted.</summary>
        public void Replan() => Ask("replan", new Fields());

        /// <summary>Makes a Decide or Replan that is searching on another thread throw.</summary>
        public void Cancel() => Native.playact_cancel(Handle);

        /// <summary>Takes in an action that has happened: a character's step, or one that nothing stops.</summary>
        public void Observe(string action) => Ask("observe", action);

        /// <summary>Takes in a change that no action of the story made, to a fact such as "(has bob coin)".</summary>
        public void ObserveFact(string fact, bool holds) =>
            Ask("observe_fact", new Fields { { "fact", fact }, { "holds", holds } });

        /// <summary>
        /// Takes in the facts that the story file binds to conditions. Not while a step is half done.
        /// </summary>
        public void ObserveState(State state) => Ask("state", state);

        public StoryStanding Standing() => new StoryStanding(Ask("inspect", new Fields()));

        public override void Dispose()
        {
            lock (gate) { isEnding = true; Monitor.Pulse(gate); }
            // Again and again, since a cancel misses a search that is just about to begin.
            while (thinker != null && !thinker.Join(1)) Cancel();
            base.Dispose();
        }

        internal override Value Ask(Fields request)
        {
            if (fault != null) throw new PlayactException(fault.Message, fault.IsBroken);
            try { return base.Ask(request); }
            finally { lock (gate) { hasNews = true; Monitor.Pulse(gate); } }
        }

        void KeepThinking()
        {
            try
            {
                for (var hasMore = false; ; hasMore = Think())
                {
                    lock (gate)
                    {
                        while (!hasMore && !hasNews && !isEnding) Monitor.Wait(gate);
                        if (isEnding) return;
                        hasNews = false;
                    }
                }
            }
            // Thrown here, it would end the whole game.
            catch (PlayactException error) { fault = error; }
        }
    }

    /// <summary>Follows one story, and after each plot point picks an action or none.</summary>
    public sealed class DramaManager : Session
    {
        DramaManager(IntPtr pointer) : base(pointer) { }

        /// <summary>Runs what "playact drama compile" wrote.</summary>
        public static DramaManager WithPolicy(Drama drama, string policy) =>
            new DramaManager(Native.playact_manager_with_policy(HandleOf(drama), Native.Bytes(policy)));

        /// <summary>
        /// Plays out about this many plot points for each decision. It rehearses first, which can take seconds: make it
        /// once, and restart it.
        /// </summary>
        public static DramaManager WithSearch(Drama drama, ulong budget = 30000) =>
            new DramaManager(Native.playact_manager_with_search(HandleOf(drama), budget));

        public DramaDirection Report(string point) => new DramaDirection(Ask("happened", point));

        /// <summary>Takes in every plot point whose "when" holds in this state, and then decides once.</summary>
        public DramaDirection Observe(State state) => new DramaDirection(Ask("state", state));

        /// <summary>Lifts one denial. Call it when the player has long made no progress.</summary>
        public DramaDirection Relent() => new DramaDirection(Ask("relent", true));

        public void Restart() => Ask("restart", true);

        public DramaStanding Standing() => new DramaStanding(Ask("inspect", new Fields()));
    }

    /// <summary>Writes a demonstration as a trace, a line at a time, so that a crash loses nothing.</summary>
    public sealed class Recorder : NativeObject
    {
        readonly object gate = new object();
        readonly Stream output;
        readonly bool leaveOpen;
        bool hasGap;

        /// <summary>Begins a trace of the game that has this name in its game file.</summary>
        public Recorder(Stream output, string game, bool leaveOpen = false) : this(game)
        {
            this.output = JsonText.Needed(output, nameof(output));
            this.leaveOpen = leaveOpen;
        }

        /// <summary>
        /// The same, in a new file. A file that exists is never replaced: that throws an IOException.
        /// </summary>
        public Recorder(string path, string game) : this(game)
        {
            output = new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read);
        }

        Recorder(string game) : base(Native.playact_recorder_new(Native.Bytes(game)), Native.playact_session_free) { }

        /// <summary>
        /// Records a moment and the actions chosen in it. Moments without actions teach when to wait.
        /// </summary>
        public void Record(Tick tick, params GameAction[] actions) => Record(tick, (IEnumerable<GameAction>)actions);

        public void Record(Tick tick, IEnumerable<GameAction> actions)
        {
            var entry = tick.ToJson().With("actions", actions);
            lock (gate)
            {
                // Each line holds only what changed, so none may follow one that was lost.
                if (hasGap) throw new IOException("an earlier line of the trace was not written; begin another trace");
                var bytes = Native.Utf8.GetBytes(Native.Ask(Handle, entry)["append"].AsText());
                hasGap = true;
                output.Write(bytes, 0, bytes.Length);
                output.Flush();
                hasGap = false;
            }
        }

        public override void Dispose()
        {
            lock (gate)
            {
                base.Dispose();
                if (!leaveOpen) output.Dispose();
            }
        }
    }

    // ---- The native library ----

    sealed class Handle : SafeHandle
    {
        readonly Action<IntPtr> free;

        public Handle(IntPtr pointer, Action<IntPtr> free) : base(IntPtr.Zero, true)
        {
            this.free = free;
            SetHandle(Native.Checked(pointer));
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() { free(handle); return true; }
    }

    static class Native
    {
#if PLAYACT_STATIC || ((UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR)
        const string Name = "__Internal";
#else
        const string Name = "playact";
#endif
        const CallingConvention C = CallingConvention.Cdecl;
        const int Broken = 3;

        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_version();
        [DllImport(Name, CallingConvention = C)] static extern IntPtr playact_last_error();
        [DllImport(Name, CallingConvention = C)] static extern int playact_last_error_code();
        [DllImport(Name, CallingConvention = C)] static extern IntPtr playact_answer_text(IntPtr answer, byte[] path);
        [DllImport(Name, CallingConvention = C)] static extern void playact_answer_free(IntPtr answer);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_library_read(byte[] json);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_library_about(SafeHandle library);
        [DllImport(Name, CallingConvention = C)] public static extern void playact_library_free(IntPtr library);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_cast_read(byte[] json);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_cast_about(SafeHandle cast);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_cast_library(SafeHandle cast);
        [DllImport(Name, CallingConvention = C)] public static extern void playact_cast_free(IntPtr cast);
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr playact_story_read(byte[] json, byte[] domain, byte[] problem);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_story_about(SafeHandle story);
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr playact_story_describe(SafeHandle story, byte[] action);
        [DllImport(Name, CallingConvention = C)] public static extern void playact_story_free(IntPtr story);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_drama_read(byte[] json);
        [DllImport(Name, CallingConvention = C)] public static extern void playact_drama_free(IntPtr drama);
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr playact_runtime_new(SafeHandle library, ulong seed);
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr playact_troupe_new(SafeHandle cast, ulong seed);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_mediator_new(SafeHandle story);
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr playact_manager_with_policy(SafeHandle drama, byte[] policy);
        [DllImport(Name, CallingConvention = C)]
        public static extern IntPtr playact_manager_with_search(SafeHandle drama, ulong budget);
        [DllImport(Name, CallingConvention = C)] public static extern IntPtr playact_recorder_new(byte[] game);
        [DllImport(Name, CallingConvention = C)] static extern IntPtr playact_ask(SafeHandle session, byte[] request);
        [DllImport(Name, CallingConvention = C)] public static extern int playact_think(SafeHandle mediator);
        [DllImport(Name, CallingConvention = C)] public static extern int playact_cancel(SafeHandle session);
        [DllImport(Name, CallingConvention = C)] public static extern void playact_session_free(IntPtr session);

        // Text is converted here, since the runtimes' own marshalling does not agree on UTF-8.
        public static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);
        static readonly byte[] WholeAnswer = { 0 };

        public static byte[] Bytes(string text)
        {
            if (JsonText.Needed(text, nameof(text)).IndexOf('\0') >= 0)
            {
                throw new ArgumentException("the text has a NUL in it; was UTF-16 read as UTF-8?");
            }
            var bytes = new byte[Utf8.GetByteCount(text) + 1];
            Utf8.GetBytes(text, 0, text.Length, bytes, 0);
            return bytes;
        }

        public static string Text(IntPtr text)
        {
            var length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Utf8.GetString(bytes);
        }

        public static Value Ask(Handle session, Fields request) =>
            Take(playact_ask(session, Bytes(JsonText.Write(request))));

        /// <summary>Reads and frees an answer.</summary>
        public static Value Take(IntPtr answer)
        {
            Checked(answer);
            try { return JsonText.Read(Text(playact_answer_text(answer, WholeAnswer))); }
            finally { playact_answer_free(answer); }
        }

        public static IntPtr Checked(IntPtr result) => result != IntPtr.Zero ? result : throw LastError();
        public static int Checked(int result) => result >= 0 ? result : throw LastError();

        static Exception LastError() =>
            new PlayactException(Text(playact_last_error()), playact_last_error_code() == Broken);
    }

    // ---- JSON, which .NET Standard 2.0 lacks ----

    interface IJson { Fields ToJson(); }

    /// <summary>An object to write. A field whose value is a null reference is left out.</summary>
    sealed class Fields : List<KeyValuePair<string, object>>
    {
        public void Add(string name, object value)
        {
            if (value != null) Add(new KeyValuePair<string, object>(name, value));
        }

        public Fields With(string name, object value) { Add(name, value); return this; }

        public Fields With(IEnumerable<KeyValuePair<string, Value>> attributes)
        {
            var own = Count;
            foreach (var attribute in attributes)
            {
                for (var index = 0; index < own; index++)
                {
                    if (this[index].Key == attribute.Key)
                    {
                        throw new ArgumentException("an attribute cannot be called " + attribute.Key);
                    }
                }
                Add(attribute.Key, attribute.Value);
            }
            return this;
        }
    }

    sealed class JsonText
    {
        public static readonly CultureInfo Culture = CultureInfo.InvariantCulture;

        /// <summary>A null would be left out, and so ask about the main agent, or about all characters.</summary>
        public static T Needed<T>(T value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);

        public static string Write(object value) => Write(new StringBuilder(), value).ToString();

        static StringBuilder Write(StringBuilder json, object value)
        {
            if (value is Value) value = ((Value)value).Raw;
            if (value is IJson) value = ((IJson)value).ToJson();
            if (value is IDictionary<string, Value>) value = new Fields().With((IDictionary<string, Value>)value);
            if (value == null) return json.Append("null");
            if (value is string) return WriteText(json, (string)value);
            if (value is bool) return json.Append((bool)value ? "true" : "false");
            if (value is int) return json.Append(((int)value).ToString(Culture));
            if (value is double) return WriteNumber(json, (double)value);
            var separator = "";
            if (value is Fields)
            {
                json.Append('{');
                foreach (var field in (Fields)value)
                {
                    Write(WriteText(json.Append(separator), field.Key).Append(':'), field.Value);
                    separator = ",";
                }
                return json.Append('}');
            }
            json.Append('[');
            foreach (var item in (IEnumerable)value)
            {
                Write(json.Append(separator), item);
                separator = ",";
            }
            return json.Append(']');
        }

        static StringBuilder WriteNumber(StringBuilder json, double number)
        {
            // Most are whole, and those are much quicker to write.
            if (Math.Abs(number) < int.MaxValue && number % 1 == 0) return json.Append(((int)number).ToString(Culture));
            var digits = number.ToString("R", Culture);
            if (double.IsNaN(number) || double.IsInfinity(number))
            {
                throw new ArgumentException(digits + " is not a finite number");
            }
            return json.Append(digits);
        }

        static StringBuilder WriteText(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (var letter in text)
            {
                if (letter < ' ') json.Append("\\u").Append(((int)letter).ToString("x4", Culture));
                else if (letter == '"' || letter == '\\') json.Append('\\').Append(letter);
                else json.Append(letter);
            }
            return json.Append('"');
        }

        /// <summary>Reads only what the native library writes, which is valid and has no white space.</summary>
        public static Value Read(string text) => new JsonText { text = text }.ReadValue();

        string text;
        int offset;

        Value ReadValue()
        {
            if (Skip("null")) return Value.Null;
            if (Skip("true")) return true;
            if (Skip("false")) return false;
            if (text[offset] == '"') return ReadText();
            if (Skip("["))
            {
                var items = new List<Value>();
                for (; !Skip("]"); Skip(",")) items.Add(ReadValue());
                return new Value(items.ToArray());
            }
            if (Skip("{"))
            {
                var fields = new Dictionary<string, Value>();
                for (; !Skip("}"); Skip(","))
                {
                    var name = ReadText();
                    Skip(":");
                    fields[name] = ReadValue();
                }
                return new Value(fields);
            }
            var start = offset;
            while ("+-.0123456789eE".IndexOf(text[offset]) >= 0) offset++;
            return double.Parse(text.Substring(start, offset - start), NumberStyles.Float, Culture);
        }

        string ReadText()
        {
            var read = new StringBuilder();
            for (offset++; !Skip("\"");)
            {
                if (Skip("\\u"))
                {
                    read.Append((char)Convert.ToInt32(text.Substring(offset, 4), 16));
                    offset += 4;
                }
                else read.Append(Skip("\\") ? "\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(text[offset++])] : text[offset++]);
            }
            return read.ToString();
        }

        bool Skip(string word)
        {
            var isNext = text[offset] == word[0] && string.CompareOrdinal(text, offset, word, 0, word.Length) == 0;
            if (isNext) offset += word.Length;
            return isNext;
        }
    }
}
