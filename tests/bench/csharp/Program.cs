// Times the cues that bench_probes wrote, reported from C# to the server at STATESCOPE_URL.
using System.Runtime.InteropServices;
using Statescope;

int[] cues = MemoryMarshal.Cast<byte, int>(File.ReadAllBytes(args[0])).ToArray();
int machines = (cues.Max() / 8) + 1;
string[] names = Enum.GetNames<Mode>();
State[] states = [new Idle(), new Patrol(), new Alert(), new Chase(), new Attack(), new Flee(), new Stunned(), new Dead()];

PrintMedian<Probe<Mode>>("C#, an enum", scope => scope.Chart<Mode>("Enemy").Probe, (probe, to) => probe.Report((Mode)to));
PrintMedian<Probe<State>>("C#, a class", scope => scope.Chart<State>("Enemy").Probe, (probe, to) => probe.Report(states[to]));
PrintMedian<Probe>("C#, a path", scope => scope.Chart("Enemy").Probe, (probe, to) => probe.Report(names[to]));

void PrintMedian<TProbe>(string name, Func<Scope, Func<string, TProbe>> chart, Action<TProbe, int> report)
{
    double[] runs = Enumerable.Range(0, 5).Select(_ => Run(chart, report)).Order().ToArray();
    Console.WriteLine(FormattableString.Invariant($"{{\"name\":\"{name}\",\"ns\":{runs[2]:F2}}}"));
}

double Run<TProbe>(Func<Scope, Func<string, TProbe>> chart, Action<TProbe, int> report)
{
    using var scope = new Scope(new ScopeOptions { Game = "bench_csharp", WaitWhenFull = TimeSpan.FromSeconds(30) });
    TProbe[] probes = Enumerable.Range(0, machines).Select(number => $"enemy/{number}").Select(chart(scope)).ToArray();
    foreach (TProbe probe in probes) report(probe, 0);
    long started = ThreadClock.Nanoseconds();
    for (int i = 0; i < cues.Length; ++i)
    {
        if (i % 500 == 0) scope.Frame(1.0 / 60);
        report(probes[cues[i] >> 3], cues[i] & 7);
    }
    long spent = ThreadClock.Nanoseconds() - started;
    if (!scope.Shutdown()) throw new IOException("the server at STATESCOPE_URL did not take the whole run");
    return (double)spent / cues.Length;
}

static class ThreadClock
{
    const int ThreadCpuTime = 3;

    public static long Nanoseconds()
    {
        long[] time = new long[2];
        _ = clock_gettime(ThreadCpuTime, time);
        return (time[0] * 1_000_000_000) + time[1];
    }

    [DllImport("libc")]
    static extern int clock_gettime(int clock, [Out] long[] time);
}

enum Mode { Idle, Patrol, Alert, Chase, Attack, Flee, Stunned, Dead }

abstract class State;
sealed class Idle : State;
sealed class Patrol : State;
sealed class Alert : State;
sealed class Chase : State;
sealed class Attack : State;
sealed class Flee : State;
sealed class Stunned : State;
sealed class Dead : State;
