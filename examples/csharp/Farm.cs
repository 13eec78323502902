// A farm that a script plays for the recorder, and that Playact then plays on a field that it has not seen.
// Run it from the top of the source; .ci/engines has the commands.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Threading;
using Playact;

sealed class Plant
{
    public string Name;
    public Point Position;
    public float Size;
    public bool Dry, Picked;
}

/// <summary>A dry plant needs one and a half times its size in water before it can be picked.</summary>
sealed class Field
{
    public const string Farmer = "Zoë";
    static readonly string[] Names = { "kale", "żółta dynia", "大根", "pea \"early\"", "свёкла", "yam, red", "🌽", "leek" };

    public readonly Plant[] Plants;
    double time;
    Point farmer;
    bool hasEnded;

    public Field(int level, int plants)
    {
        Plants = Names.Take(plants).Select((name, n) => new Plant
        {
            Name = name,
            Position = new Point((n * 7 + level * 5) % 13 + 0.5, (n * n * 3 + level) % 11),
            Size = 1 + (n + level * 3) / 4f,
            Dry = (n + level) % 2 == 0,
        }).ToArray();
    }

    public Tick Tick()
    {
        var state = new State(new Entity(Farmer, "farmer").At(farmer.X, farmer.Y));
        state.Entities.AddRange(Plants.Select(plant => new Entity(plant.Name, "plant") { Position = plant.Position }
            .With("size", plant.Size).With("dry", plant.Dry).With("picked", plant.Picked)));
        var tick = new Tick(time, state);
        if (hasEnded) tick.WithEnded(Farmer);
        hasEnded = false;
        return tick;
    }

    public void CarryOut(GameAction action)
    {
        var plant = Plants.Single(it => it.Name == action["plant"].AsText());
        time += 1 + StepsTo(plant);
        farmer = plant.Position;
        if (action.Name == "Water")
        {
            Farm.Expect(plant.Dry && Math.Abs(action["litres"].AsNumber() - plant.Size * 1.5) < 1e-6,
                action + " to fit");
            plant.Dry = false;
        }
        else
        {
            Farm.Expect(!plant.Dry, plant.Name + " to be watered first");
            plant.Picked = true;
        }
        hasEnded = true;
    }

    /// <summary>Stands in for a player. Null when all is picked.</summary>
    public GameAction Demonstrated()
    {
        var plant = Plants.Where(it => !it.Picked).OrderBy(StepsTo).FirstOrDefault();
        if (plant == null) return null;
        var action = new GameAction(Farmer, plant.Dry ? "Water" : "Pick").With("plant", plant.Name);
        if (plant.Dry) action.With("litres", plant.Size * 1.5);
        return action.Serving("Harvest()", Goal.Of("Tend", plant.Name));
    }

    double StepsTo(Plant plant) => Math.Abs(plant.Position.X - farmer.X) + Math.Abs(plant.Position.Y - farmer.Y);
}

static class Farm
{
    static int Main(string[] arguments)
    {
        if (arguments.Length != 3 || (arguments[0] != "record" && arguments[0] != "play"))
        {
            Console.Error.WriteLine("usage: Farm.exe record|play FOLDER CULTURE");
            return 2;
        }
        CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo(arguments[2]);
        Console.WriteLine($"Playact {Runtime.Version}, in a culture that writes {1.5}");
        var folder = arguments[1];
        if (arguments[0] == "record")
        {
            for (var level = 1; level <= 3; level++) Record(Path.Combine(folder, $"day-{level}.trace.jsonl"), level);
            return 0;
        }
        using (var library = Library.FromJson(File.ReadAllText(Path.Combine(folder, "farm.library.json"))))
        {
            Play(library);
            MakeMistakes(library);
        }
        PlayCast(File.ReadAllText(Path.Combine(folder, "farm.cast.json")));
        PlayKeys();
        PlayStory();
        PlayDrama();
        Console.WriteLine("All is as expected.");
        return 0;
    }

    static void Record(string path, int level)
    {
        var field = new Field(level, 5);
        using (var recorder = new Recorder(path, "farm"))
        {
            for (GameAction action; (action = field.Demonstrated()) != null; field.CarryOut(action))
            {
                recorder.Record(field.Tick(), action);
            }
            recorder.Record(field.Tick());
        }
        Throws<IOException>(() => new Recorder(path, "farm"));
    }

    /// <summary>After the first action, a second runtime goes on from a save.</summary>
    static void Play(Library library)
    {
        var field = new Field(4, 8);
        using (Runtime runtime = new Runtime(library), successor = new Runtime(library))
        {
            runtime.Start("farm", "Harvest()", Actors.Matching("kind == \"farmer\""));
            runtime.SetActors("farm", Field.Farmer);
            var decision = runtime.Tick(field.Tick());
            Expect(runtime.Why(Field.Farmer).Contains("Harvest") && runtime.GoalTree("farm").Contains("\n"),
                "explanations");
            successor.Restore(runtime.Save());
            for (; decision.Actions.Count > 0; decision = successor.Tick(field.Tick()))
            {
                Console.WriteLine(decision.Actions[0]);
                field.CarryOut(decision.Actions[0]);
            }
            Expect(decision.Status == Status.Succeeded && field.Plants.All(plant => plant.Picked), "a whole harvest");
            Expect(successor.Agents().Single().Status == Status.Succeeded, "a finished agent");

            runtime.SetGoal("farm", Goal.Of("Tend", "🌽"));
            var unchanged = State.Changes(new Entity[0]).WithSize(14, 12).WithBlocked(new[] { new Point(1, 1) });
            Expect(runtime.Tick(new Tick(1, unchanged)).Actions.Single()["plant"].AsText() == "🌽", "another goal");
            runtime.Stop("farm");
            Expect(runtime.Tick(new Tick(2, unchanged)).Cancel.Single() == Field.Farmer, "a cancelled action");
        }
    }

    static void MakeMistakes(Library library)
    {
        Expect(library.Game == "farm", "the game's name");
        Expect(Value.List(26038240688UL, ulong.MaxValue, uint.MaxValue, (ushort)7, (byte)8, (short)-9).ToString()
            == "[26038240688,\"18446744073709551615\",4294967295,7,8,-9]", "whole numbers to stay exact");
        Throws<PlayactException>(() => Library.FromJson("{\"format\": \"playact-library/1\""));
        var runtime = new Runtime(library);
        Throws<PlayactException>(() => runtime.Start("farm", "Pflügen()", Field.Farmer));
        Throws<ArgumentException>(() => runtime.Tick(new Tick(double.NaN, new State())));
        Throws<ArgumentException>(() => runtime.Tick(new Tick(0, new State(new Entity("a", "b").With("kind", "c")))));
        Throws<ArgumentNullException>(() => runtime.Stop(null));
        runtime.Dispose();
        Throws<ObjectDisposedException>(() => runtime.Save());
    }

    /// <summary>The farmer walks and waves at once, on two channels.</summary>
    static void PlayKeys()
    {
        using (var library = Library.FromJson(File.ReadAllText("examples/farm/yard.library.json")))
        using (var runtime = new Runtime(library))
        {
            Entity farmer = new Entity("ann", "farmer").At(0, 0), crow = new Entity("crow", "crow").At(5, 5);
            runtime.Start("yard", "Guard()", "ann");
            Expect(runtime.Tick(new Tick(0, new State(farmer, crow))).Actions.Count == 2, "two keys");
            var again = runtime.Tick(new Tick(1, new State(farmer, crow)).WithEndedAction("ann", "Wave"));
            Expect(again.Actions.Single().Name == "Wave", "only the key that ended to be given again");
            var released = runtime.Tick(new Tick(2, new State(farmer))).Release.Single();
            Expect(released.Actor == "ann" && released.Name == "Wave", "one key to be let go");
        }
    }

    static void PlayCast(string json)
    {
        using (var cast = Cast.FromJson(json))
        using (var library = cast.OpenLibrary())
        using (var troupe = new Troupe(cast))
        {
            Expect(cast.Faults().Count == 0 && library.Game == "farm", "a sound cast");
            troupe.Cast(Field.Farmer, "Farmer", new Dictionary<string, Value> { { "crop", "大根" } });
            var seen = new Field(4, 8).Tick().State;
            var decision = troupe.Tick(new Tick(0, new State()).WithView(Field.Farmer, seen, new GameEvent("Dawn")));
            Expect(decision.Actions.Single()["plant"].AsText() == "大根", "the farmer to tend the crop that she sees");
            Expect(decision.Happenings.Select(it => it.Event).SequenceEqual(new[] { Beat.Role, Beat.Start }),
                "a beginning");
            troupe.Tick(new Tick(1, seen).WithEvent(new GameEvent("Crow").With("loudness", 0.1f)));
            var farmer = troupe.Character(Field.Farmer);
            Expect(farmer.Behaviors.Single() == "Tend" && farmer.Motives["worry"] == 20.5, "a worried farmer");
            Expect(troupe.Why(Field.Farmer).Contains("Farmer"), "an explanation");
            troupe.TakeOver(Field.Farmer);
            troupe.HandBack(Field.Farmer);
            troupe.Dismiss(Field.Farmer);
            troupe.Tick(new Tick(2, seen));
            Expect(troupe.Characters().Count == 0, "nobody left");
            troupe.Restart();
        }
    }

    static void PlayStory()
    {
        Func<string, string> read = name => File.ReadAllText(Path.Combine("assets/stories/island", name));
        using (var story = Story.FromTexts(read("island.story.json"), read("domain.pddl"), read("problem.pddl")))
        using (var mediator = new Mediator(story))
        {
            Expect(story.Warnings().Count == 0, "a sound story");
            Expect(mediator.Decide("(go bob beach vending)").Happened == "(go bob beach vending)", "a walk");
            mediator.ThinkInBackground();
            Verdict verdict;
            // A frame at a time. The story's clock stands still, so its patience never runs out.
            for (var frame = 0; (verdict = mediator.Attempt("(buy bob chips coin vending)", 0)) == null; frame++)
            {
                Expect(frame < 6000, "a ruling");
                Thread.Sleep(10);
            }
            Console.WriteLine(story.Sentence(verdict.Happened));
            Expect(verdict.Ruling == Ruling.Intervene && story.Goals(verdict.Happened)[0] == "GoTo(vending)",
                "a refund");
            Expect(mediator.Standing().Reasons[0].Goal == "(not (stranded bob))", "a reason");
            mediator.Follow(mediator.Alternatives(2)[0]);
            mediator.Leave("bob");
            Expect(mediator.Standing().Cues.Count == 1, "a character who goes on alone");
            mediator.Join("bob");
            Expect(mediator.DecideTogether("(go bob beach vending)")[0].Value.Ruling == Ruling.Impossible, "no walk");
            mediator.Observe(mediator.Standing().Plan[0]);
            mediator.ObserveFact("(has bob coin)", false);
            mediator.Replan();
            Expect(mediator.Standing().Failure != null, "no way off the island without the coin");
        }
    }

    static void PlayDrama()
    {
        const string policy =
            "{\"format\": \"playact-policy/1\", \"drama\": \"dungeon-small\", \"nodes\": [{\"do\": [\"hide_key\"]}]}";
        using (var drama = Drama.FromJson(File.ReadAllText("assets/dramas/dungeon-small.drama.json")))
        using (var manager = DramaManager.WithPolicy(drama, policy))
        {
            var armed = new State(new Entity("hero", "person"), new Entity("sword", "prop").With("holder", "hero"));
            var direction = manager.Observe(armed);
            Expect(direction.Happened.Single() == "get_sword" && direction.Action.Does == DramaEffect.Deny, "a denial");
            Expect(manager.Relent().Action.Does == DramaEffect.ReEnable, "the denial to be lifted");
            while (!manager.Standing().IsOver) manager.Report(manager.Standing().Available[0]);
            Expect(manager.Standing().Story.Last() == "slay_wyrm" && manager.Standing().Quality > 0, "an ending");
            manager.Restart();
            Expect(manager.Standing().Story.Count == 0, "a new story");
        }
    }

    public static void Expect(bool holds, string what)
    {
        if (!holds) throw new Exception("expected " + what);
    }

    static void Throws<T>(Action call) where T : Exception
    {
        try { call(); }
        catch (T error) { Console.WriteLine("refused, as it should be: " + error.Message); return; }
        throw new Exception("expected a " + typeof(T).Name);
    }
}
