// Stands in for a script in Godot's .NET edition, which is compiled together with Playact.cs.

using Godot;
using Playact;

namespace Godot
{
    public class Resource { }
    public class Json { }
}

public class Names
{
    public Resource Resource;
    public Json Json;
    public Library Library;
}
