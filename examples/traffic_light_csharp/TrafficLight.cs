using Statescope;

abstract class LightState
{
    // Gives the state to go to, or null to stay.
    public abstract LightState? Update(double litFor);
}

sealed class Green : LightState
{
    public override LightState? Update(double litFor) => litFor >= 2 ? new Orange() : null;
}

sealed class Orange : LightState
{
    public override LightState? Update(double litFor) => litFor >= 1 ? new Red() : null;
}

sealed class Red : LightState
{
    public override LightState? Update(double litFor) => litFor >= 2 ? new Green() : null;
}

// [light]
sealed class TrafficLight(Scope scope)
{
    readonly Probe<LightState> probe = scope.Chart<LightState>("TrafficLight").Probe("north"); // 1
    LightState state = new Green();
    double litFor;

    public event Action? RedButtonClicked;

    public void Start()
    {
        RedButtonClicked += () => { if (state is not Red) Enter(new Red()); };
        probe.OnSend("RedButton", () => RedButtonClicked?.Invoke()); // 2
        Enter(state);
    }

    public void Update(double seconds)
    {
        if (state.Update(litFor += seconds) is LightState next) Enter(next);
    }

    void Enter(LightState next)
    {
        (state, litFor) = (next, 0);
        probe.Report(next); // 3
    }
}
// [/light]
