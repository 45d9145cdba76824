// The game that tests/e2e/csharp.test.ts drives. Its argument picks what it does.
using Statescope;

switch (args[0])
{
    case "play":
        Play();
        break;
    case "allocations":
        Allocations.Print();
        break;
    case "misuse":
        Misuse();
        break;
}

// Runs until a client sends Quit, or Exit, which leaves the scope undisposed.
static void Play()
{
    var scope = new Scope(new ScopeOptions { Game = "lab", Build = "1.2", Tags = { ["map"] = "敵" }, AllowControl = true });
    var hero = new Hero(scope);

    Probe<Pose> dancer = scope.Chart<Pose>("Dancer").Probe("dancer");
    dancer.OnForce(pose => dancer.Report(pose));
    dancer.Report(new Bow());

    Probe robot = scope.Chart("Robot", new Shape { Parallel = { "On" }, States = { "Off" } }).Probe("robot 🎮");
    robot.OnForcePath(path => robot.Report(path));
    robot.OnSend("Throw", () => throw new InvalidOperationException("thrown by a handler"));
    robot.OnSend("Scrap", robot.Dispose);
    robot.Report("On/Legs/Run");
    robot.Report("On/Arms/Aim", "Seen");

    bool running = true;
    Probe game = scope.Chart("Game").Probe("game");
    game.OnSend("Quit", () =>
    {
        game.Report("Over");
        scope.Dispose();
        running = false;
    });
    game.OnSend("Exit", () => running = false);
    game.Report("Running");

    for (; running; Thread.Sleep(5))
    {
        try
        {
            scope.Frame(0.005);
        }
        catch (InvalidOperationException exception)
        {
            Console.WriteLine(exception.Message);
        }
        hero.Update();
    }
}

static void Misuse()
{
    var scope = new Scope(new ScopeOptions { Url = "gopher://nowhere", Log = line => Console.WriteLine($"log: {line}") });
    Chart<Mode> chart = scope.Chart<Mode>("Hero");
    Probe<Mode> probe = chart.Probe("hero");
    Console.WriteLine($"shared: {ReferenceEquals(chart, scope.Chart<Mode>("Hero"))}");
    Try(() => scope.Chart<Pose>("Hero"));
    Try(() => scope.Chart<string>("Text"));
    Try(() => scope.Chart<Pose>("Dancer", classes: [typeof(Hero)]));
    Try(() => probe.Report(-1));
    Try(() => probe.Report(""));
    Try(() => probe.Report(new string('語', 1_000_000), "\ud800"));
    scope.Dispose();
    Try(() =>
    {
        scope.Dispose();
        scope.Frame(1);
        probe.Report(Mode.Run);
        probe.Expose("late", () => 1);
        scope.Chart("Late").Probe("late").Report("Idle");
        probe.Dispose();
    });
    Console.WriteLine($"may step: {probe.MayStep()}");
}

static void Try(Action action)
{
    try
    {
        action();
        Console.WriteLine("fine");
    }
    catch (ArgumentException exception)
    {
        Console.WriteLine(exception.Message);
    }
}
