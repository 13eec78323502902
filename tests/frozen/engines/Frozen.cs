// A game written from the first release's manual and the comments of its wrapper. It runs in tests/frozen/programs.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Playact;

static class Frozen
{
    static readonly Entity Ann = new Entity("ann", "farmer").At(0, 0), Bean = new Entity("bean", "plant").With("dry", true);

    static State Farm() => new State(Ann, Bean).WithGlobal("rain", 0).WithSize(4, 4).WithBlocked(new[] { new Point(3, 3) });

    /// <summary>The values, with a space between them and a dash for null.</summary>
    static void Expect(string wanted, params object[] values)
    {
        var found = string.Join(" ", values.Select(value => value == null ? "-" : value.ToString()));
        if (found != wanted) throw new Exception($"expected {wanted}, and found {found}");
    }

    static void Main()
    {
        Values();
        Agents();
        Characters();
        Mediation();
        Management();
    }

    static void Values()
    {
        var list = Value.List(true, 1, 2L, 3f, 4.0, "a", new Point(1, 2, 3), Value.Null).AsList();
        var point = list[6].AsPoint();
        Expect("True 4 a 6 True", list[0].AsBool(), list[4].AsNumber(), list[5].AsText(), point.X + point.Y + point.Z, list[7].IsNull);
        Expect("bean plant - 1 0", Bean.Id, Bean.Kind, Bean.Position, Bean.Attributes.Count, Ann.Position.Value.X);
        var crow = new GameEvent("Crow").With("by", "ann");
        var tick = new Tick(2, Farm()).WithEvent(crow);
        Expect("2 2 1 Crow 1", tick.Time, tick.State.Entities.Count, tick.State.Globals.Count, crow.Name, crow.Attributes.Count);

        var action = new GameAction("ann", "Water").With("plant", "bean").Serving(Goal.Of("Tend", "bean"));
        var trace = new MemoryStream();
        var path = Path.Combine(Path.GetTempPath(), Path.GetRandomFileName());
        using (var recorder = new Recorder(trace, "farm", leaveOpen: true)) recorder.Record(tick, action);
        using (var recorder = new Recorder(path, "farm")) recorder.Record(tick, new List<GameAction> { action });
        Expect("Tend(\"bean\") 2 True", action.Goals[0], File.ReadAllLines(path).Length, trace.Length > 0);
        File.Delete(path);
    }

    static void Agents()
    {
        using (var library = Library.FromJson(File.ReadAllText("farm.library.json")))
        using (var runtime = new Runtime(library, seed: 1))
        {
            runtime.Start("a", "Harvest()", Actors.Matching("mine"));
            runtime.SetGoal("a", "Tend(bean)");
            foreach (var actors in new Actors[] { "ann", new[] { "ann" }, Actors.These(new List<string> { "ann" }) }) runtime.SetActors("a", actors);
            var decision = runtime.Tick(new Tick(0, Farm()));
            var action = decision.Actions.Single();
            Expect("farm ann Water bean 1", library.Game, action.Actor, action.Name, action["plant"].AsText(), action.Args.Count);
            Expect("Running - 0", decision.Status, decision.Failure, decision.Cancel.Count);
            Expect("True True True", runtime.Why("ann") != "", runtime.GoalTree("a") != "", Runtime.Version.Contains("."));
            runtime.Restore(runtime.Save());
            Expect("Pick", runtime.Tick(new Tick(1, State.Changes(new[] { Ann }, "crow")).WithEnded("ann", ok: true)).Actions[0].Name);
            var agent = runtime.Agents().Single();
            Expect("a Running -", agent.Name, agent.Status, agent.Failure);
            runtime.Stop("a");
            try { runtime.Stop("a"); Expect("a refusal"); }
            catch (PlayactException error) { Expect("False", error.IsBroken); }
        }
    }

    static void Characters()
    {
        using (var cast = Cast.FromJson(File.ReadAllText("farm.cast.json")))
        using (var library = cast.OpenLibrary())
        using (var troupe = new Troupe(cast, seed: 1))
        {
            Expect("0 farm", cast.Faults().Count, library.Game);
            troupe.Restart();
            var told = troupe.Tick(new Tick(0, new State()).WithView("ann", Farm(), new GameEvent("Dawn"))).Happenings.Last();
            Expect("0 ann Start Tend - -", told.Time, told.Actor, told.Event, told.Name, told.With, told.Outcome);
            var ann = troupe.Character("ann");
            Expect("ann Farmer Tend 20 True", ann.Actor, ann.Role, ann.Behaviors[0], ann.Motives["worry"], troupe.Why("ann") != "");
            troupe.TakeOver("ann");
            troupe.HandBack("ann");
            troupe.Cast("bob", "Farmer", new Dictionary<string, Value> { { "crop", "bean" } }, new Dictionary<string, Value> { { "worry", 1 } });
            troupe.Dismiss("ann");
            troupe.Tick(new Tick(1, Farm()));
            Expect("bob", troupe.Characters().Single().Actor);
        }
    }

    static void Mediation()
    {
        using (var story = Story.FromTexts(File.ReadAllText("gate.story.json"), File.ReadAllText("gate.domain.pddl"), File.ReadAllText("gate.problem.pddl")))
        using (var mediator = new Mediator(story))
        {
            const string pay = "(pay ann penny)", toss = "(toss ann penny)";
            Expect("0 Ann pays a penny. Tend(penny)", story.Warnings().Count, story.Sentence(pay), story.Goals(pay)[0]);
            while (mediator.Think()) { }
            mediator.Cancel();
            Expect("Intervene (fumble ann penny)", mediator.Attempt(toss, 0).Ruling, mediator.Decide(toss).Happened);
            mediator.ThinkInBackground();
            mediator.Observe(pay);
            mediator.ObserveFact("(asked ann)", true);
            mediator.ObserveState(new State(Ann, new Entity("tom", "person"), new Entity("penny", "thing")));
            mediator.Replan();
            var standing = mediator.Standing();
            Expect("1 (unlock tom ann) 0 -", standing.Plan.Count, standing.Cues[0], standing.Choices.Count, standing.Failure);
        }
    }

    static void Management()
    {
        using (var drama = Drama.FromJson(File.ReadAllText("well.drama.json")))
        using (DramaManager manager = DramaManager.WithPolicy(drama, File.ReadAllText("well.policy.json")), searching = DramaManager.WithSearch(drama, budget: 100))
        {
            var direction = manager.Observe(Farm());
            var action = direction.Action;
            Expect("drought 0 -", direction.Happened[0], direction.Lapsed.Count, searching.Relent().Action);
            Expect("gossip Cause rumour - Tend(bean) tom", action.Name, action.Does, action.Point, action.To, action.Goal, action.Actor);
            manager.Report("rumour");
            manager.Report("well");
            var standing = manager.Standing();
            Expect("3 0 0 1 True", standing.Story.Count, standing.Available.Count, standing.Denied.Count, standing.Quality, standing.IsOver);
            manager.Restart();
        }
    }
}
