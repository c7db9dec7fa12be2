#pragma once

#include <string_view>

/// The wildfire map of the thesis's chapter 3. The junctions are its Table 3.1; the roads are
/// rebuilt from those that its text names and from the layout.
namespace sonde::thesis_map {

inline constexpr std::string_view start = "L";
inline constexpr double range = 12;

/// The thesis gives none. This one makes neighbouring roads alike and distant ones unrelated.
inline constexpr double fire_length = 5;

inline constexpr std::string_view nodes = R"(id,x,y,exit
A,0,0,1
B,5,-1,0
C,14,-1,0
D,19,0,0
E,22,2,1
F,4,-5,0
G,10,-5,0
H,18,-5,0
I,6,-9,0
J,17,-9,0
K,5,-15,0
L,10,-13,0
M,14,-13,0
N,10,-17,0
O,10,-20,0
P,7,-23,1
Q,13,-23,1
)";

inline constexpr std::string_view roads = R"(id,from,to
AB,A,B
BF,B,F
BG,B,G
CD,C,D
CG,C,G
CH,C,H
DE,D,E
DH,D,H
FI,F,I
GI,G,I
GL,G,L
HJ,H,J
IK,I,K
IL,I,L
JM,J,M
KO,K,O
LN,L,N
MN,M,N
NO,N,O
OP,O,P
OQ,O,Q
)";

}  // namespace sonde::thesis_map
