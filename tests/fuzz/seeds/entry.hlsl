struct Out { float4 place : SV_Position; };
[numthreads(1, 1, 1)] void CSMain(uint3 id : SV_DispatchThreadID) {}
float4 PSMain(Out from) : SV_Target { return from.place; /* "as it is" */ }
