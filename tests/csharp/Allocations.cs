using Statescope;

static class Allocations
{
    // Prints the managed bytes that a thousand calls of each kind allocate, after a few to warm up.
    public static void Print()
    {
        using var scope = new Scope(new ScopeOptions { Game = "allocations", WaitWhenFull = TimeSpan.FromSeconds(60) });
        Probe<Mode> hero = scope.Chart<Mode>("Hero").Probe("enum");
        Probe<Pose> dancer = scope.Chart<Pose>("Dancer").Probe("class");
        Probe plain = scope.Chart("Plain", new Shape { States = { "A", "B" } }).Probe("plain");
        Probe<Gear> rich = scope.Chart<Gear>("Rich").Probe("values");
        int health = 0;
        rich.Expose("health", () => health);
        rich.Expose("title", () => "Sir");
        rich.Expose("mode", () => Mode.Dead);
        rich.Expose("place", () => (health, 2f));
        rich.Expose("gear", () => Gear.Sword | Gear.Shield);
        Pose[] poses = [new Bow(), new Spin()];

        Measure("enum", i => hero.Report(i % 2 == 0 ? Mode.Run : Mode.Dead));
        Measure("class", i => dancer.Report(poses[i % 2]));
        Measure("index", i => plain.Report(i % 2));
        Measure("event", i => plain.Report(i % 2, "Push"));
        Measure("path", i => plain.Report(i % 2 == 0 ? "Move/Walk" : "Move/Run"));
        Measure("values", i => rich.Report((Gear)((health = i) % 4)));
        Measure("frame", _ => scope.Frame(0.016));
        Measure("control", i => GC.KeepAlive(i.ToString("D4")));
    }

    static void Measure(string name, Action<int> call)
    {
        for (int i = 0; i < 4; ++i) call(i);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 1000; ++i) call(i);
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.WriteLine($"{name} {bytes}");
    }
}
