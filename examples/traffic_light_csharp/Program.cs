// A traffic light with a class for each state. Press Ctrl-C to stop it.
using Statescope;

using var stop = new CancellationTokenSource();
Console.CancelKeyPress += (_, press) =>
{
    press.Cancel = true;
    stop.Cancel();
};

// [loop]
using var scope = new Scope(new ScopeOptions { Game = "traffic_light_csharp", AllowControl = true });
var light = new TrafficLight(scope);
light.Start();
for (var dt = TimeSpan.FromMilliseconds(16); !stop.IsCancellationRequested; Thread.Sleep(dt))
{
    scope.Frame(dt.TotalSeconds);
    light.Update(dt.TotalSeconds);
}
// [/loop]
