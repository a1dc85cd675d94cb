#!/usr/bin/env bash
# Installs the Python package as users do, each time in a fresh environment outside the checkout.
# Under PROBDP_THOROUGH it also builds all of it from a git URL, which takes minutes.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1

"$root/tools/wheel" dist
python3 -m venv from-wheel
from-wheel/bin/pip install --quiet dist/*.whl pytest
cp "$root"/python/tests/{support,test_trait,test_questions}.py .
from-wheel/bin/python -m pytest -q

# It has its own GMP and MPFR, and loads no other.
from-wheel/bin/python -c 'import probdp; print(open("/proc/self/maps").read())' >maps
for library in libgmp libmpfr; do
  grep -q "probdp.libs/$library" maps
  [[ $(grep "$library" maps | grep -vc probdp.libs) == 0 ]]
done
installed=$(echo from-wheel/lib/python*/site-packages)
ls "$installed"/probdp-*/licenses/{LICENSE,libgmp10.txt,libmpfr6.txt,LGPL-3,GPL-3} \
  "$installed"/probdp/{py.typed,_core.pyi}

# A repository of the files as they are now, committed or not.
mkdir source
cp -R "$root"/{CMakeLists.txt,LICENSE,README.md,pyproject.toml,include,problems,python,src,tools} source
git -C source init --quiet
git -C source add .
git -C source -c user.name=test -c user.email=test@example.invalid commit --quiet -m source
python3 -m venv from-git
if from-git/bin/pip install "git+file://$work/source" >log 2>&1 \
  --config-settings cmake.define.CMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON; then
  echo "it was built with no Eigen" && exit 1
fi
grep libeigen3-dev log || { cat log && exit 1; }

if [[ -n ${PROBDP_THOROUGH:-} ]]; then
  from-git/bin/pip install --quiet "git+file://$work/source" pytest
  from-git/bin/python -m pytest -q
fi
