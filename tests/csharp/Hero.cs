using Statescope;

// Not numbered from 0, and with two names for one value.
enum Mode { Idle = 1, Run = 2, Dead = -7, Start = Idle }

[Flags]
enum Gear { None = 0, Sword = 1, Shield = 2 }

abstract class Pose;

sealed class Bow : Pose;

sealed class Spin : Pose;

static class Ground
{
    public sealed class Rest : Pose;
}

static class Air
{
    public sealed class Rest : Pose;
}

sealed class Hero
{
    readonly Probe<Mode> probe;
    int health = 100;
    float speed = 1.5f;
    long updates;
    bool armed;
    string title = "Sir";
    Gear gear = Gear.Sword | Gear.Shield;
    (float, float, float) place = (1, 2, 3);

    public Hero(Scope scope)
    {
        probe = scope.Chart<Mode>("Hero").Probe("hero");
        probe.Expose("health", () => health, value => health = value, 0, 100);
        probe.Expose("speed", () => speed, value => speed = MathF.Round(value));
        probe.Expose("updates", () => updates);
        probe.Expose("armed", () => armed, value => armed = value);
        probe.Expose("title", () => title, value => title = value);
        probe.Expose("gear", () => gear, value => gear = value);
        probe.Expose("place", () => place, value => place = value);
        probe.OnForce(mode => probe.Report(mode));
        probe.OnSend("Hit", damage =>
        {
            health -= (int)damage.Integer;
            if (health > 0) probe.Refuse("Hit", Reason.GuardsRefused);
            else probe.Report(Mode.Dead);
        });
        probe.OnSend((name, payload) => Console.WriteLine($"{name} {payload.Kind} {payload.Text}"));
        probe.AllowPause();
        probe.Report(Mode.Run);
    }

    public void Update()
    {
        if (probe.MayStep()) ++updates;
    }
}
